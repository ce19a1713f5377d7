package io.evenkeel.cli.serve;

import io.evenkeel.cli.config.NodeOptions;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.internal.config.NodeSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "serve",
        description = {
            "Run one node.",
            "A node at port P serves gRPC on P, Raft on P+1 and HTTP on P+2. On SIGTERM or Ctrl-C it hands leadership"
                    + " over and exits 0. If it fails for good it exits 1."
        },
        footer = {
            "%nExamples:",
            "  evenkeel serve --id n1 --data-dir data/n1 \\",
            "      --members n1=127.0.0.1:7400,n2=127.0.0.1:7410,n3=127.0.0.1:7420",
            "  evenkeel serve --config evenkeel.yaml --set policy.name=score"
        })
public final class ServeCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private NodeOptions options = new NodeOptions();

    public ServeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        CompletableFuture<Void> stop = terminal.stop().get();
        Map<String, String> settings = new HashMap<>(options.resolve(System.getenv()));
        settings.putIfAbsent(NodeSettings.PARTICIPANT.key(), "optional");
        Daemon.run(Daemon.builder(settings), stop);
        return 0;
    }
}
