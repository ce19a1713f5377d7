package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.app.LeaseCheck;
import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.report.Samples;
import io.evenkeel.benchmarks.rig.Lab;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** What does it cost to check a lease? */
public record IsValid(Plan plan) implements Section {
    /** JMH counts the node's other threads too. One object on each call would show as 16 bytes or more. */
    private static final double NO_ALLOCATION_BYTES = 0.1;

    @Override
    public void run(Lab lab, Report report) throws Exception {
        RunResult check = time("isValid");
        RunResult clock = time("nanoTime");
        Samples checks = report.figure("`isValid()`, ns", nanos(check));
        Samples clocks = report.figure("`System.nanoTime()`, ns", nanos(clock));
        report.atMost("`isValid()` over `System.nanoTime()`", checks.median() / clocks.median(), 2);
        double bytes = Objects.requireNonNull(check.getSecondaryResults().get("gc.alloc.rate.norm"))
                .getScore();
        report.atMost("Bytes allocated in the whole JVM for each call", bytes, NO_ALLOCATION_BYTES);
    }

    private RunResult time(String method) throws Exception {
        return new Runner(new OptionsBuilder()
                        .include(LeaseCheck.class.getName() + "." + method)
                        .mode(Mode.AverageTime)
                        .timeUnit(TimeUnit.NANOSECONDS)
                        .warmupIterations(4)
                        .warmupTime(TimeValue.milliseconds(500))
                        .measurementIterations(plan.trials(10))
                        .measurementTime(TimeValue.milliseconds(400))
                        .forks(1)
                        // In place of this JVM's flags, which turn the optimising compiler off.
                        .jvmArgs("-Xmx256m", "-Dorg.slf4j.simpleLogger.log.io.evenkeel=off")
                        .addProfiler(GCProfiler.class)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
    }

    private static Samples nanos(RunResult result) {
        return Samples.of(result.getAggregatedResult().getIterationResults().stream()
                .map(iteration -> iteration.getPrimaryResult().getScore())
                .toList());
    }
}
