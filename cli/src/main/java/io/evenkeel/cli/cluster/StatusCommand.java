package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.proto.v1.ClusterStatus;
import picocli.CommandLine.Command;

@Command(
        name = "status",
        description = "Show each node's role and load, and why leadership is or is not moving.",
        footer = {"%nExample:", "  evenkeel status --endpoints 10.0.0.1:7400,10.0.0.2:7400"})
public final class StatusCommand extends ClusterCommand {

    public StatusCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws InterruptedException {
        try (AdminClient cluster = connect()) {
            ClusterStatus status = cluster.status();
            print(status, StatusText.of(status));
        }
        return 0;
    }
}
