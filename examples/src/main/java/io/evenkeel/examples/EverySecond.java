package io.evenkeel.examples;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.Leadership;
import io.evenkeel.LeadershipListener;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.LongConsumer;

/** A listener for work that has threads of its own: the leader calls a task once a second, with its token. */
@SuppressWarnings({"FutureReturnValueIgnored", "NullAway.Init"}) // A failure resigns; onElected always comes first.
public final class EverySecond implements LeadershipListener {
    private final LongConsumer task;
    private ScheduledExecutorService timer;

    public EverySecond(LongConsumer task) {
        this.task = task;
    }

    @Override
    public void onElected(Leadership leadership) {
        timer = Executors.newSingleThreadScheduledExecutor();
        timer.scheduleWithFixedDelay(() -> runOnce(leadership), 0, 1, SECONDS);
    }

    @Override
    public void onDraining(Leadership leadership) throws InterruptedException {
        timer.shutdown(); // The lease still holds, so let the task finish.
        timer.awaitTermination(1, DAYS);
    }

    @Override
    public void onRevoked(Leadership leadership) throws InterruptedException {
        timer.shutdownNow(); // Another node may lead already.
        timer.awaitTermination(1, DAYS);
    }

    private void runOnce(Leadership leadership) {
        try {
            if (leadership.isValid()) {
                task.accept(leadership.token());
            }
        } catch (RuntimeException e) {
            System.getLogger(EverySecond.class.getName()).log(System.Logger.Level.WARNING, "The task failed", e);
            leadership.resign();
        }
    }
}
