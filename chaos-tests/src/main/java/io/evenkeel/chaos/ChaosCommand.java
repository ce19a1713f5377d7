package io.evenkeel.chaos;

import io.evenkeel.chaos.check.Judgement;
import io.evenkeel.chaos.disk.FaultyDisk;
import io.evenkeel.chaos.faults.ChaosRun;
import io.evenkeel.chaos.process.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The long chaos run. */
@Command(
        name = "chaos",
        description = "Puts clusters of real processes through seeded faults, and exits with 1 if a promise is broken."
                + " It needs Linux, cc, and a quiet machine, since it also judges how long outages last.",
        footer = {"%nExample:", "  chaos-tests/run chaos --nodes 3 --faults 50 --seed 7"})
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class ChaosCommand implements Callable<Integer> {
    private static final int FAULTS_PER_REPORT = 50;
    private static final int VIOLATIONS_SHOWN = 10;

    @Spec
    private CommandSpec spec;

    @Option(names = "--faults", description = "How many in all, shared equally among the clusters.")
    private int faults = 1_000;

    @Option(names = "--nodes", split = ",", defaultValue = "3,5,9", description = "The size of each cluster.")
    private List<Integer> nodes;

    @Option(names = "--jobs", description = "How many named jobs run beside the default one.")
    private int jobs = 30;

    @Option(names = "--seed", description = "Plans the faults.")
    private long seed = ThreadLocalRandom.current().nextInt(1_000_000);

    @Option(names = "--lease-millis", description = "The nodes' failover-timeout.")
    private long leaseMillis = 1_000;

    @Option(names = "--out", description = "Where logs and timelines go, in a new directory for each cluster.")
    private Path out = Checkout.target("chaos-tests").resolve("chaos");

    @Option(names = "--verbose", description = "Has the nodes log Ratis's messages too.")
    private boolean verbose;

    private int reported;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (faults < 1
                || jobs < 0
                || jobs > 1_000
                || leaseMillis < 200
                || nodes.stream().anyMatch(size -> size < 3 || size > 29)) {
            throw new ParameterException(
                    spec.commandLine(),
                    "a run takes 1 fault or more, 3 to 29 nodes, 0 to 1,000 jobs, and a lease of 200 ms or more");
        }
        if (!FaultyDisk.isAvailable()) {
            throw new ParameterException(spec.commandLine(), "a run needs Linux, and a C compiler as cc");
        }
        System.setProperty("verbose", Boolean.toString(verbose));
        int share = (faults - 1) / nodes.size() + 1;
        boolean kept = true;
        for (int size : nodes) {
            kept &= run(new ChaosRun(seed, size, jobs, share, Duration.ofMillis(leaseMillis)));
        }
        System.out.println(kept ? "Every promise was kept." : "A promise was broken.");
        return kept ? 0 : 1;
    }

    private boolean run(ChaosRun run) throws IOException, InterruptedException {
        Path directory = Files.createTempDirectory(Files.createDirectories(out), run.size() + "-nodes-");
        System.out.println(run.command() + "\n  logs and timeline: " + directory);
        long beganNanos = System.nanoTime();
        reported = 0;
        Judgement judgement = run.run(directory, this::report);
        System.out.print(judgement.summary().indent(2));
        judgement.violations().stream()
                .limit(VIOLATIONS_SHOWN)
                .forEach(violation -> System.out.println("    " + violation.text()));
        System.out.println(
                "  took " + Duration.ofNanos(System.nanoTime() - beganNanos).toSeconds() + " s\n");
        return judgement.violations().isEmpty();
    }

    private void report(int done) {
        if (done - reported >= FAULTS_PER_REPORT) {
            reported = done;
            System.out.println("  " + done + " faults so far");
        }
    }
}
