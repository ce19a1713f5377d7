package io.evenkeel.internal.protocol.sim;

import java.io.PrintStream;
import java.util.Map;
import java.util.TreeMap;

/** Runs a range of seeds outside the build: {@code Soak FIRST COUNT}. With one argument, prints that seed's timeline. */
public final class Soak {
    private static final int SEEDS_PER_PROGRESS_LINE = 50_000;

    private Soak() {}

    public static void main(String[] args) {
        long first = Long.parseLong(args[0]);
        if (args.length == 1) {
            System.out.print(World.timelineOf(first, RandomRun::in));
        } else if (!run(first, Long.parseLong(args[1]), System.out)) {
            System.exit(1);
        }
    }

    private static boolean run(long first, long seeds, PrintStream out) {
        Map<String, Long> totals = new TreeMap<>();
        long failures = 0;
        for (long done = 1; done <= seeds; done++) {
            try {
                World.play(first + done - 1, RandomRun::in)
                        .counts
                        .forEach((what, count) -> totals.merge(what, count, Long::sum));
            } catch (AssertionError failure) {
                failures++;
                out.println(failure.getMessage().lines().findFirst().orElseThrow());
            }
            if (done % SEEDS_PER_PROGRESS_LINE == 0) {
                out.println(done + " seeds so far");
            }
        }
        totals.forEach((what, count) -> out.printf("%,15d  %s%n", count, what));
        out.println(seeds + " seeds from " + first + ", " + failures + " failed");
        return failures == 0;
    }
}
