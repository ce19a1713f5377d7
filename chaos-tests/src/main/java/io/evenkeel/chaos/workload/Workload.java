package io.evenkeel.chaos.workload;

import io.evenkeel.Evenkeel;
import io.evenkeel.chaos.history.Kind;
import io.evenkeel.cli.terminal.Logging;
import io.evenkeel.internal.runtime.Node;
import io.evenkeel.state.job.Jobs;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Scanner;

/** An application that embeds a node, as a user's would. {@link NodeProcess} starts it and gives it orders. */
public final class Workload {
    private final Reporter reporter;
    private final int storePort;
    private final Job job;
    private final Observer observer;
    private final Load load = new Load();

    private Workload(String id, int storePort) {
        this.reporter = new Reporter(id, Jobs.DEFAULT);
        this.storePort = storePort;
        this.job = new Job(reporter, storePort, Duration.ofMillis(20));
        this.observer = new Observer(reporter);
    }

    /** Takes the id, the store's port and the load, then settings as {@code key=value}. */
    public static void main(String[] arguments) throws InterruptedException {
        Logging.configure(Boolean.getBoolean("verbose"));
        Workload workload = new Workload(arguments[0], Integer.parseInt(arguments[1]));
        workload.load.set(Double.parseDouble(arguments[2]));
        Evenkeel.Builder builder = Evenkeel.builder().id(arguments[0]);
        Arrays.stream(arguments, 3, arguments.length)
                .map(setting -> setting.split("=", 2))
                .forEach(setting -> builder.set(setting[0], setting[1]));
        workload.run(builder);
    }

    private void run(Evenkeel.Builder builder) throws InterruptedException {
        Node node =
                (Node) builder.whileLeader(job).listener(observer).load(load).start();
        Runtime.getRuntime().addShutdownHook(new Thread(node::close));
        reporter.report(Kind.LISTENING, 0);
        Shards shards = new Shards(node, Integer.getInteger("jobs", 0), reporter.id(), storePort);
        new Thread(() -> obey(shards), "orders").start();
        observer.watch(node::status);
    }

    private void obey(Shards shards) {
        Scanner orders = new Scanner(System.in, StandardCharsets.UTF_8);
        while (orders.hasNext()) {
            switch (orders.next()) {
                case "load" -> load.set(Double.parseDouble(orders.next()));
                case "stall" -> job.stall(Long.parseLong(orders.next()));
                case "aim" -> observer.aim();
                case "withdraw" -> shards.withdrawFickle();
                case "offer" -> shards.offerAll();
                case "hang" -> shards.hangFickle(Long.parseLong(orders.next()));
                default -> throw new IllegalArgumentException("unknown order");
            }
        }
        // The harness has gone.
        Runtime.getRuntime().halt(1);
    }
}
