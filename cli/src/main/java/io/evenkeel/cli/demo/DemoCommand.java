package io.evenkeel.cli.demo;

import io.evenkeel.cli.cluster.AdminClient;
import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.client.internal.Address;
import io.evenkeel.client.internal.channel.Connections;
import io.evenkeel.state.log.Limits;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = {
            "Watch a real local cluster move its leader off a busy node, replace a killed one, and place a dozen jobs.",
            "It leaves nothing behind, and exits 1 if any step does not happen."
        },
        footer = {"%nExamples:", "  evenkeel demo", "  evenkeel demo --nodes 5 --duration 10m"})
public final class DemoCommand implements Callable<Integer> {
    private static final int MIN_NODES = 3;

    private final Terminal terminal;

    @Option(names = "--nodes", paramLabel = "N", description = "How many node processes, 3 to 30 (default: 3).")
    private int nodes = MIN_NODES;

    @Option(
            names = "--duration",
            paramLabel = "D",
            description = "Keep the cluster up for this long in all, to explore it. Every step runs in any case.")
    private Duration duration = Duration.ZERO;

    public DemoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (nodes < MIN_NODES || nodes > Limits.MAX_MEMBERS) {
            throw new IllegalArgumentException(
                    "--nodes: " + nodes + " is out of range; use 3 to " + Limits.MAX_MEMBERS);
        }
        Narrator narrator = new Narrator(terminal);
        try (LocalCluster processes = new LocalCluster()) {
            Map<String, Address> addresses = processes.start(nodes);
            Connections connections = new Connections(List.copyOf(addresses.values()), null);
            try (AdminClient cluster =
                    new AdminClient(connections, DemoScript.ANSWER_TIMEOUT, DemoScript.ANSWER_TIMEOUT)) {
                DemoScript script = new DemoScript(addresses, processes, narrator, cluster);
                script.run();
                script.lingerUntil(duration);
            }
        } catch (CancellationException e) {
            throw new Failure("stopped before the end; everything has been cleaned up", e);
        }
        narrator.say("Done. Every process has stopped and every file is gone.");
        return 0;
    }
}
