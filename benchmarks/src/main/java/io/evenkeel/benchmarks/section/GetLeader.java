package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.app.EmptyServer;
import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.report.Samples;
import io.evenkeel.benchmarks.rig.Callers;
import io.evenkeel.benchmarks.rig.EvenkeelElection;
import io.evenkeel.benchmarks.rig.Lab;
import io.evenkeel.benchmarks.rig.Usage;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.chaos.process.Jvm;
import io.evenkeel.internal.transport.FreePorts;
import io.grpc.ManagedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** How much does answering {@code GetLeader} add to the cost of gRPC itself? */
public record GetLeader(Plan plan) implements Section {
    private static final int WARM_UP_CALLS = 50_000;

    private record Rate(double perSecond, double perCpuSecond) {}

    @Override
    public void run(Lab lab, Report report) throws Exception {
        int emptyPort = FreePorts.next();
        Child empty =
                lab.start("empty", Jvm.command(List.of(), EmptyServer.class, List.of("" + emptyPort)), line -> {});
        EvenkeelElection election = new EvenkeelElection(lab, plan.lease());
        election.fill();
        Lab.awaitPort(emptyPort);
        ManagedChannel toEmpty = lab.connect(emptyPort);
        ManagedChannel toNode = lab.connect(election.port("n3"));
        warm(toEmpty);
        warm(toNode);

        List<Rate> bare = new ArrayList<>();
        List<Rate> real = new ArrayList<>();
        for (int trial = 0; trial < plan.trials(7); trial++) {
            bare.add(rate(toEmpty, empty));
            real.add(rate(toNode, election.child("n3")));
        }
        compare(report, "calls a second", real, bare, Rate::perSecond);
        // Were the caller the bottleneck, the first ratio would be 1 whatever the node did. This one would not.
        compare(report, "calls a second of the server's CPU", real, bare, Rate::perCpuSecond);
    }

    /** By calls and not by time, since the node's start has already compiled much of its gRPC. */
    private static void warm(ManagedChannel channel) throws InterruptedException {
        long calls = 0;
        while (calls < WARM_UP_CALLS) {
            calls += Callers.callFor(channel, Duration.ofMillis(500));
        }
    }

    private Rate rate(ManagedChannel channel, Child server) throws InterruptedException {
        Usage before = Usage.of(server);
        double calls = (double) Callers.callFor(channel, plan.time(Duration.ofSeconds(1)));
        Usage after = Usage.of(server);
        return new Rate(
                calls * 1e9 / (double) (after.nanos() - before.nanos()),
                calls / (after.cpuSeconds() - before.cpuSeconds()));
    }

    private static void compare(
            Report report, String unit, List<Rate> real, List<Rate> bare, Function<Rate, Double> figure) {
        Samples node = report.figure(
                "`GetLeader`, " + unit, Samples.of(real.stream().map(figure).toList()));
        Samples empty = report.figure(
                "Empty handler, " + unit, Samples.of(bare.stream().map(figure).toList()));
        report.atLeast("`GetLeader` over the empty handler, " + unit, node.median() / empty.median(), 0.8);
    }
}
