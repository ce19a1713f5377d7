package io.evenkeel.benchmarks.app;

import io.evenkeel.Evenkeel;
import io.evenkeel.Leadership;
import io.evenkeel.LeadershipListener;
import io.evenkeel.cli.terminal.Logging;
import java.util.Arrays;
import java.util.Locale;

/** An application that offers many jobs. Arguments: how many, their {@link Work}, and settings as {@code key=value}. */
public final class JobsApp implements LeadershipListener {
    /** What a job is while it leads. Either does nothing, and stops at once. */
    public enum Work {
        /** A thread of its own, whose cost is measured. */
        THREADS,
        /** Callbacks only, as with a latch. */
        LISTENERS;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Tally.Counter counter = new Tally.Counter();

    public static void main(String[] arguments) throws InterruptedException {
        Logging.configure(false);
        JobsApp app = new JobsApp();
        Evenkeel.Builder builder = Evenkeel.builder();
        for (int job = 0; job < Integer.parseInt(arguments[0]); job++) {
            switch (Work.valueOf(arguments[1])) {
                case THREADS -> builder.whileLeader("job-" + job, app::work);
                case LISTENERS -> builder.listener("job-" + job, app);
            }
        }
        Arrays.stream(arguments, 2, arguments.length)
                .map(setting -> setting.split("=", 2))
                .forEach(setting -> builder.set(setting[0], setting[1]));
        Evenkeel node = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(node::close));
        while (node.problem().isPresent() || node.leader().isEmpty()) {
            Thread.sleep(10);
        }
        Event.say(Event.Kind.READY);
    }

    private void work(Leadership leadership) throws InterruptedException {
        counter.elected();
        try {
            Thread.sleep(Long.MAX_VALUE);
        } finally {
            counter.ended();
        }
    }

    @Override
    public void onElected(Leadership leadership) {
        counter.elected();
    }

    @Override
    public void onRevoked(Leadership leadership) {
        counter.ended();
    }
}
