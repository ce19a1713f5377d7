package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.rig.Lab;

/** One question that the benchmark answers. */
public interface Section {
    /** Starts what must run for a long while before it is measured, so that other sections can use the wait. */
    default void warmUp(Lab lab) {}

    void run(Lab lab, Report report) throws Exception;
}
