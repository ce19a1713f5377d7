package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.report.Missing;
import io.evenkeel.benchmarks.report.Report;
import io.evenkeel.benchmarks.rig.Election;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Trials on one election. A trial that breaks becomes a row of the report, and the rest get a new election. */
record Series(String name, Callable<Election> elections, Report report) {
    /** Each may have waited for minutes. */
    private static final int MOST_BROKEN = 2;

    interface Step<T> {
        T run(Election election, int index) throws Exception;
    }

    <T> List<T> run(int count, Step<T> step) {
        List<T> results = new ArrayList<>();
        int broken = 0;
        while (results.size() + broken < count && broken < MOST_BROKEN) {
            try {
                Election election = elections.call();
                try {
                    while (results.size() + broken < count) {
                        results.add(step.run(election, results.size() + broken));
                    }
                } finally {
                    election.end();
                }
            } catch (Missing e) {
                report.broke(name, e);
                break;
            } catch (Exception e) {
                broken++;
                report.broke(name + ", trial " + (results.size() + broken) + " of " + count, e);
            }
        }
        return results;
    }
}
