package io.evenkeel.cli.cluster;

import com.google.gson.JsonObject;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.cli.terminal.Words;
import io.evenkeel.client.KnownLeader;
import io.evenkeel.client.LeaderWatcher;
import io.evenkeel.client.UnreachableException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Prints a line for each change of leader. */
final class LeaderLog implements LeaderWatcher {
    private final Terminal terminal;
    private final boolean json;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private Optional<KnownLeader> printed = Optional.empty();
    private boolean everPrinted;

    LeaderLog(Terminal terminal, boolean json) {
        this.terminal = terminal;
        this.json = json;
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
            JsonObject line = LeaderJson.of(leader);
            line.addProperty("time_millis", nowMillis);
            terminal.printJson(line.toString());
        } else {
            terminal.print(Words.time(nowMillis) + "  "
                    + leader.map(LeaderLog::describe).orElse("no known leader"));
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
