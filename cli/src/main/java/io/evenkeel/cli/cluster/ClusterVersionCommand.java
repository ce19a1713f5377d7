package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.RaiseVersionRequest;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "cluster-version",
        description = {
            "Show or raise the cluster version.",
            "It rises by itself an hour after the last node is upgraded. Until then a node can be rolled back."
        },
        footer = {"%nExample:", "  evenkeel cluster-version --raise"})
public final class ClusterVersionCommand extends ClusterCommand {

    @Option(names = "--raise", description = "Raise it now, for good, to the newest that all members support.")
    private boolean raise;

    public ClusterVersionCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws InterruptedException {
        ClusterStatus status = raise
                ? change(admin -> admin.raiseVersion(RaiseVersionRequest.getDefaultInstance()), "cluster-version")
                : foundedStatus();
        print(status.getVersion(), List.of(StatusText.version(status.getVersion())));
        return 0;
    }
}
