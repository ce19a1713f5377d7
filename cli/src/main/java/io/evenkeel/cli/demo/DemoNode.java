package io.evenkeel.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.EvenkeelException;
import io.evenkeel.cli.serve.Daemon;
import io.evenkeel.cli.terminal.Logging;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One process of the demo: a node as {@code serve} runs it, and a busy neighbour on request. Ends with its input. */
public final class DemoNode {
    static final String START = "start";
    static final String BURN = "burn";

    // Half a core, so that a busy loop fills it even on a machine that is crowded or has a small quota.
    private static final String ALLOWANCE_CORES = "0.5";

    private DemoNode() {}

    /** The arguments are the id, the members and the data directory. */
    public static void main(String[] args) throws IOException {
        Logging.configure(false);
        Map<String, String> settings = Map.of(
                "id",
                args[0],
                "members",
                args[1],
                "data-dir",
                args[2],
                "load.source",
                "process",
                "load.cores",
                ALLOWANCE_CORES,
                "http.bind",
                "127.0.0.1");
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String order = orders.readLine(); order != null; order = orders.readLine()) {
            if (order.equals(START)) {
                new Thread(() -> serve(settings), "evenkeel-demo-node").start();
            } else if (order.equals(BURN)) {
                new Thread(DemoNode::burn, "evenkeel-demo-neighbour").start();
            }
        }
        Runtime.getRuntime().halt(0);
    }

    private static void serve(Map<String, String> settings) {
        try {
            Daemon.run(Daemon.builder(settings).onFreshPorts(true), new CompletableFuture<>());
        } catch (EvenkeelException | IllegalArgumentException e) {
            System.err.println(e.getMessage());
            Runtime.getRuntime().halt(1);
        }
    }

    private static void burn() {
        double sum = 0;
        for (long term = 0; !Double.isNaN(sum); term++) {
            sum += Math.sin((double) term);
        }
    }
}
