package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.client.KnownLeader;
import io.evenkeel.client.LeaderWatcher;
import io.evenkeel.client.UnreachableException;
import io.evenkeel.internal.http.Json;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Prints a line for each change of leader. */
final class LeaderPrinter implements LeaderWatcher {
    private final Terminal terminal;
    private final boolean json;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private Optional<KnownLeader> printed = Optional.empty();
    private boolean everPrinted;

    LeaderPrinter(Terminal terminal, boolean json) {
        this.terminal = terminal;
        this.json = json;
    }

    /** With no leader, the same keys are null. */
    static Json json(Optional<KnownLeader> leader) {
        return new Json()
                .with("leader", leader.map(KnownLeader::id).orElse(null))
                .with("token", leader.map(KnownLeader::token).orElse(null))
                .with("address", leader.map(KnownLeader::address).orElse(null))
                .with("app_address", leader.flatMap(KnownLeader::appAddress).orElse(null));
    }

    /** Completes when nobody reads the output any more, and fails if the cluster was never reached. */
    CompletableFuture<Void> ended() {
        return ended;
    }

    @Override
    public void onLeader(Optional<KnownLeader> leader) {
        if (everPrinted && leader.equals(printed)) {
            return;
        }
        printed = leader;
        everPrinted = true;
        long nowMillis = System.currentTimeMillis();
        if (json) {
            terminal.printJson(json(leader).with("time_millis", nowMillis));
        } else {
            terminal.print(Formats.time(nowMillis) + "  "
                    + leader.map(LeaderPrinter::describe).orElse("no known leader"));
        }
        if (terminal.isOutputBroken()) {
            ended.complete(null);
        }
    }

    @Override
    public void onUnreachable(UnreachableException cause) {
        if (!everPrinted) {
            ended.completeExceptionally(cause);
        } else {
            terminal.note(cause.getMessage() + "; trying again");
            onLeader(Optional.empty());
        }
    }

    private static String describe(KnownLeader leader) {
        return leader.id() + " leads, token " + leader.token()
                + leader.appAddress()
                        .map(address -> ", application at " + address)
                        .orElse("");
    }
}
