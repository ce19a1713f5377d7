package io.evenkeel.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.Evenkeel;
import io.evenkeel.EvenkeelException;
import io.evenkeel.LeadershipListener;
import io.evenkeel.cli.serve.Daemon;
import io.evenkeel.cli.terminal.Logging;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One process of the demo: a node as {@code serve} runs it, and on request jobs or a busy neighbour. Ends with its input. */
public final class DemoNode {
    static final String START = "start";
    static final String BURN = "burn";
    static final String CALM = "calm";
    static final String OFFER = "offer";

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
        CompletableFuture<Evenkeel> node = new CompletableFuture<>();
        List<Thread> neighbour = new ArrayList<>();
        for (String order = orders.readLine(); order != null; order = orders.readLine()) {
            switch (order) {
                case START -> new Thread(() -> start(settings, node), "evenkeel-demo-node").start();
                case OFFER -> {
                    var unused = node.thenAccept(DemoJobs::offer);
                }
                case BURN -> {
                    Thread loop = new Thread(DemoNode::burn, "evenkeel-demo-neighbour");
                    neighbour.add(loop);
                    loop.start();
                }
                case CALM -> neighbour.forEach(Thread::interrupt);
                default -> throw new IllegalArgumentException("no such order: " + order);
            }
        }
        Runtime.getRuntime().halt(0);
    }

    private static void start(Map<String, String> settings, CompletableFuture<Evenkeel> node) {
        try {
            node.complete(Daemon.builder(settings)
                    .onFreshPorts(true)
                    .listener(new LeadershipListener() {
                        @Override
                        public void onFailed(EvenkeelException cause) {
                            die(cause);
                        }
                    })
                    .start());
        } catch (EvenkeelException | IllegalArgumentException e) {
            die(e);
        }
    }

    private static void die(RuntimeException cause) {
        System.err.println(cause.getMessage());
        Runtime.getRuntime().halt(1);
    }

    private static void burn() {
        while (!Thread.interrupted()) {
            DemoJobs.compute(Duration.ofMillis(10));
        }
    }
}
