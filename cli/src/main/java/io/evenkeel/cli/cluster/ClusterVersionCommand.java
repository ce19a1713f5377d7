package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.cli.terminal.Words;
import io.evenkeel.internal.http.Json;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.RaiseVersionRequest;
import io.evenkeel.proto.v1.VersionStatus;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "cluster-version",
        description = {
            "Show or raise the cluster version.",
            "It rises by itself an hour after the last node is upgraded. Until then a node can be rolled back."
        },
        footer = {"%nExample:", "  evenkeel cluster-version --raise"})
public final class ClusterVersionCommand implements Callable<Integer> {
    private static final long MINUTE_MILLIS = 60_000;

    private final Terminal terminal;

    @Mixin
    private ClusterOptions options = new ClusterOptions();

    @Option(names = "--raise", description = "Raise it now, for good, to the newest that all members support.")
    private boolean raise;

    public ClusterVersionCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        try (AdminClient cluster = options.connect()) {
            ClusterStatus status = raise
                    ? cluster.change(
                            admin -> admin.raiseVersion(RaiseVersionRequest.getDefaultInstance()), "cluster-version")
                    : StatusCheck.requireFounded(cluster.status(), terminal);
            if (options.wantsJson()) {
                terminal.printJson(Json.of(status.getVersion()));
            } else {
                terminal.print(describe(status.getVersion()));
            }
        }
        return 0;
    }

    static String describe(VersionStatus version) {
        StringBuilder text = new StringBuilder().append(version.getInForce());
        if (version.hasRisesInMillis()) {
            long minutes = (version.getRisesInMillis() + MINUTE_MILLIS - 1) / MINUTE_MILLIS;
            text.append("; rises to ")
                    .append(version.getSupported())
                    .append(minutes == 0 ? " once all members answer" : " in " + Words.count(minutes, "minute"));
        }
        if (version.getHeldBackByCount() > 0) {
            text.append("; ")
                    .append(version.getSupported() + 1)
                    .append(" is held back by ")
                    .append(String.join(", ", version.getHeldBackByList()));
        }
        return text.toString();
    }
}
