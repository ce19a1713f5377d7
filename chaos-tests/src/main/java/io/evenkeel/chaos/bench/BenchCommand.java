package io.evenkeel.chaos.bench;

import io.evenkeel.chaos.bench.report.Report;
import io.evenkeel.chaos.bench.rig.Lab;
import io.evenkeel.chaos.bench.section.GarbageCollection;
import io.evenkeel.chaos.bench.section.Plan;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs the chosen sections and prints each as it ends. */
@Command(name = "bench", description = "Measures Evenkeel.")
public final class BenchCommand implements Callable<Integer> {
    @Parameters(paramLabel = "SECTION", description = "gc")
    private String section = "gc";

    @Mixin
    private Plan plan = new Plan();

    @Override
    public Integer call() throws Exception {
        Report report = new Report();
        try (Lab lab = new Lab(section)) {
            new GarbageCollection(plan).run(lab, report);
        }
        System.out.print(report.markdown());
        return 0;
    }
}
