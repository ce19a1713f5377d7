package io.evenkeel.spring;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.scheduling.support.TaskUtils;

/** Looks at the node each second. The application's scheduler may be absent, or busy on its one thread. */
final class Poller implements AutoCloseable {
    private final List<Runnable> looks = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService thread;

    @SuppressWarnings("FutureReturnValueIgnored") // Failures are logged, and it ends with its pool.
    Poller() {
        CustomizableThreadFactory threads = new CustomizableThreadFactory("evenkeel-spring-");
        threads.setDaemon(true);
        thread = Executors.newSingleThreadScheduledExecutor(threads);
        thread.scheduleWithFixedDelay(() -> looks.forEach(Runnable::run), 1, 1, TimeUnit.SECONDS);
    }

    void add(Runnable look) {
        look.run();
        looks.add(TaskUtils.decorateTaskWithErrorHandler(look, null, true));
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
