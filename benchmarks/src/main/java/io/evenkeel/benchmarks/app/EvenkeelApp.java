package io.evenkeel.benchmarks.app;

import io.evenkeel.Evenkeel;
import io.evenkeel.Leadership;
import io.evenkeel.LeadershipListener;
import io.evenkeel.cli.terminal.Logging;
import java.nio.file.Path;
import java.time.Duration;

/**
 * An application that embeds a node. Its arguments are settings, as {@code key=value}. The system property {@code work}
 * may name a {@link Workload} to lead, whose arguments are the properties {@code progress} and {@code database}.
 */
public final class EvenkeelApp implements LeadershipListener {
    private final Job job = new Job();
    private boolean drained;

    public static void main(String[] arguments) throws Exception {
        Logging.configure(false);
        EvenkeelApp app = new EvenkeelApp();
        Evenkeel.Builder builder = Evenkeel.builder().listener(app);
        for (String argument : arguments) {
            String[] setting = argument.split("=", 2);
            builder.set(setting[0], setting[1]);
        }
        String work = System.getProperty("work");
        if (work != null) {
            builder.whileLeader(leadership -> Workload.valueOf(work)
                    .lead(Path.of(System.getProperty("progress")), System.getProperty("database")));
        }
        Evenkeel node = builder.start();
        Order.obeyAll(order -> app.obey(order, node));
    }

    private void obey(Order order, Evenkeel node) throws InterruptedException {
        switch (order) {
            case STAND -> {
                while (node.problem().isPresent() || node.leader().isEmpty()) {
                    Thread.sleep(10);
                }
                Event.say(Event.Kind.READY);
            }
            case WORK -> job.start();
            case CHURN -> {
                new HeapChurn()
                        .start(() ->
                                node.leadership().map(Leadership::remaining).orElse(Duration.ZERO));
                Event.say(Event.Kind.READY);
            }
            default -> throw new IllegalArgumentException("cannot " + order);
        }
    }

    @Override
    public void onElected(Leadership leadership) {
        Event.say(Event.Kind.ELECTED);
        drained = false;
        job.leading(true);
    }

    @Override
    public void onDraining(Leadership leadership) {
        job.leading(false);
        drained = leadership.isValid();
        if (drained) {
            Event.say(Event.Kind.DRAINED);
        }
    }

    @Override
    public void onRevoked(Leadership leadership) {
        job.leading(false);
        if (!drained) {
            Event.sayLost();
        }
    }
}
