package io.evenkeel.state.placement;

import io.evenkeel.proto.internal.JobState;
import io.evenkeel.state.job.Jobs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Averages what one node measures of its jobs' costs, and picks those that are worth a place in the log. */
public final class CostRule {
    /** For all members together, so that a cycle fits in an entry. */
    private static final int BYTES_PER_CYCLE = 12 * 1024;

    private static final int AVERAGED = 10;
    /** So many samples in a row on one side of the average, and far from it, are a new level and not noise. */
    private static final int SHIFT_SAMPLES = 8;

    private static final double MATERIAL = 0.15;

    private static final class Average {
        double value;
        double noise;
        int samples;
        /** Negative below the average. */
        int run;

        void add(double cost) {
            double error = cost - value;
            int side = Math.abs(error) > MATERIAL * value ? (int) Math.signum(error) : 0;
            run = side * run > 0 ? run + side : side;
            samples = Math.min(AVERAGED, samples + 1);
            if (samples > 1) {
                noise += (Math.abs(error) - noise) / samples;
            }
            value += error / (Math.abs(run) >= SHIFT_SAMPLES ? Math.min(samples, 2) : samples);
        }
    }

    private record Change(String job, double cost, double size) {}

    private Map<String, Average> averages = new LinkedHashMap<>();

    /** How many bytes of costs one member's sample may have. */
    public static int maxBytes(int members) {
        return BYTES_PER_CYCLE / Math.max(1, members);
    }

    public static int bytesOf(String job) {
        return job.length() + 14;
    }

    /**
     * Takes one sample's measurements, and forgets the jobs that are not in it.
     *
     * @param jobs as logged; a job that has come from another node goes on from the cost that it had there
     */
    public void observe(Map<String, Double> measured, Map<String, JobState> jobs) {
        Map<String, Average> next = new LinkedHashMap<>(2 * measured.size());
        measured.forEach((name, cost) -> {
            if (cost >= 0) {
                Average average = averages.get(name);
                average = average == null ? inherited(jobs.get(name)) : average;
                average.add(Math.min(100, cost));
                next.put(name, average);
            }
        });
        averages = next;
    }

    /**
     * The costs that differ materially from what the log has or is about to have, as many of the largest changes as
     * fit. The more jobs a node has, the less each may be off by.
     */
    public Map<String, Double> changes(
            String node, Map<String, JobState> jobs, Map<String, Double> inFlight, int maxBytes) {
        List<Change> changes = new ArrayList<>();
        double least = 0.01 + 1.0 / Math.max(1, averages.size());
        averages.forEach((name, average) -> {
            JobState job = jobs.get(name);
            if (job != null && Jobs.isHeld(job) && job.getHolder().equals(node)) {
                double logged = inFlight.getOrDefault(name, job.getCost());
                double size = Math.abs(average.value - logged);
                boolean first = !job.hasCost() && !inFlight.containsKey(name);
                if (first || size > Math.max(least, Math.max(MATERIAL * logged, average.noise / 2))) {
                    changes.add(new Change(name, Math.round(average.value * 1_000) / 1_000.0, size));
                }
            }
        });
        changes.sort(Comparator.comparingDouble(change -> -change.size()));
        Map<String, Double> chosen = new TreeMap<>();
        int bytes = 0;
        for (Change change : changes) {
            bytes += bytesOf(change.job());
            if (bytes > maxBytes) {
                break;
            }
            chosen.put(change.job(), change.cost());
        }
        return chosen;
    }

    private static Average inherited(@Nullable JobState job) {
        Average average = new Average();
        if (job != null && job.hasCost()) {
            average.value = job.getCost();
            average.samples = AVERAGED;
        }
        return average;
    }
}
