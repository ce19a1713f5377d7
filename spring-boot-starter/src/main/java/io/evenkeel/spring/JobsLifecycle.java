package io.evenkeel.spring;

import io.evenkeel.Evenkeel;
import io.evenkeel.JobHandle;
import io.evenkeel.LeadershipListener;
import io.evenkeel.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.Ordered;

/** Offers the jobs once everything else has started, and hands them over before anything else stops. */
final class JobsLifecycle implements SmartLifecycle, DisposableBean, ApplicationListener<ContextClosedEvent>, Ordered {
    static final String DEFAULT = "default";

    private final ApplicationContext context;
    private final LeaderOnlyBeans beans;
    private final List<JobHandle> offers = new ArrayList<>();
    private @Nullable Evenkeel node;
    private CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private volatile List<String> names = List.of(DEFAULT);
    private volatile boolean running;

    JobsLifecycle(ApplicationContext context, LeaderOnlyBeans beans) {
        this.context = context;
        this.beans = beans;
    }

    @Override
    public synchronized void start() {
        Evenkeel started = context.getBean(Evenkeel.class);
        node = started;
        Map<String, Schedule> schedules = beans.schedules();
        LeadershipListener events = new EventRelay(context);
        schedules.forEach((job, schedule) -> {
            try {
                offers.add(
                        started.offer(job, offer -> offer.whileLeader(schedule).listener(events)));
            } catch (IllegalArgumentException | IllegalStateException e) {
                throw new SetupException("A @LeaderOnly method cannot have its job: " + e.getMessage(), e);
            }
        });
        if (schedules.isEmpty()) {
            offerDefault(started, events);
        } else {
            keepJvmRunning();
        }
        names = Stream.concat(Stream.of(DEFAULT), schedules.keySet().stream()).toList();
        running = true;
    }

    List<String> names() {
        return names;
    }

    private void offerDefault(Evenkeel started, LeadershipListener events) {
        try {
            offers.add(started.listener(DEFAULT, events));
        } catch (IllegalStateException offeredAlready) {
            // The application has given that job work or listeners of its own, and hears of it through those.
        }
    }

    /** As the thread of Spring's scheduler would. The node's are daemons. */
    private void keepJvmRunning() {
        stopped = new CompletableFuture<>();
        Thread thread = new Thread(stopped::join, "evenkeel-keep-alive");
        thread.setDaemon(false);
        thread.start();
    }

    /** Also how Spring pauses a cached test context, so the node stays for the next start. */
    @Override
    public synchronized void stop() {
        running = false;
        offers.forEach(JobHandle::close);
        offers.clear();
        stopped.complete(true);
    }

    /** A context that fails late in its start is not always stopped. */
    @Override
    public void destroy() {
        stop();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** This comes before executors refuse tasks and the web server waits for its requests. */
    @Override
    public synchronized void onApplicationEvent(ContextClosedEvent event) {
        if (node != null && event.getApplicationContext().equals(context)) {
            node.close();
            offers.clear();
        }
    }

    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
