package io.evenkeel.internal.config;

import io.evenkeel.client.internal.JobNames;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Limits;
import java.util.Collections;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The rules for the jobs that a node offers, and the form of the setting {@code jobs}: {@code a,b=0.9,c}. */
public final class JobList {
    private JobList() {}

    public static double checkPriority(String name, double priority) {
        if (name.equals(Jobs.DEFAULT)) {
            throw new IllegalArgumentException("the default job takes its priority from the setting priority");
        }
        if (!(priority >= 0 && priority <= 1)) {
            throw new IllegalArgumentException("the priority of the job '" + name + "' is 0 to 1, not " + priority);
        }
        return priority;
    }

    /** Refuses a new name if those, which it would join, are as many as a cluster can have. */
    public static void checkRoom(String name, Set<String> present) {
        int named = present.size() - (present.contains(Jobs.DEFAULT) ? 1 : 0);
        if (named >= Limits.MAX_NAMED_JOBS && !name.equals(Jobs.DEFAULT) && !present.contains(name)) {
            throw new IllegalArgumentException("no room for the job '" + name + "': " + Limits.TOO_MANY_JOBS);
        }
    }

    /** Each name, with its priority if it has one. */
    public static SortedMap<String, OptionalDouble> parse(String text) {
        SortedMap<String, OptionalDouble> jobs = new TreeMap<>();
        for (String entry : text.split(",", -1)) {
            String[] parts = entry.split("=", 2);
            String name = JobNames.check(parts[0].strip());
            checkRoom(name, jobs.keySet());
            if (jobs.put(name, parts.length == 1 ? OptionalDouble.empty() : priority(name, parts[1])) != null) {
                throw new IllegalArgumentException("the job '" + name + "' is listed twice");
            }
        }
        return Collections.unmodifiableSortedMap(jobs);
    }

    static String format(SortedMap<String, OptionalDouble> jobs) {
        return jobs.entrySet().stream()
                .map(job -> job.getKey()
                        + (job.getValue().isEmpty() ? "" : "=" + job.getValue().getAsDouble()))
                .collect(Collectors.joining(","));
    }

    private static OptionalDouble priority(String name, String text) {
        try {
            return OptionalDouble.of(checkPriority(name, Double.parseDouble(text)));
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    "the priority of the job '" + name + "' is 0 to 1, not '" + Limits.clip(text) + "'", e);
        }
    }
}
