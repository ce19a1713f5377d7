package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.internal.http.Json;
import io.evenkeel.proto.v1.ClusterStatus;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "status",
        description = "Show each node's role and load, and why leadership is or is not moving.",
        footer = {"%nExample:", "  evenkeel status --endpoints 10.0.0.1:7400,10.0.0.2:7400"})
public final class StatusCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private ClusterOptions options = new ClusterOptions();

    public StatusCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        try (AdminClient cluster = options.connect()) {
            ClusterStatus status = cluster.status();
            if (options.wantsJson()) {
                terminal.printJson(Json.of(status));
            } else {
                terminal.print(StatusText.of(status));
            }
        }
        return 0;
    }
}
