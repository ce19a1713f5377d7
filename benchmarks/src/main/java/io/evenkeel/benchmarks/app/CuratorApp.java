package io.evenkeel.benchmarks.app;

import io.evenkeel.cli.terminal.Logging;
import java.util.Objects;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.leader.LeaderLatchListener;
import org.apache.curator.retry.RetryForever;
import org.jspecify.annotations.Nullable;

/** An application with a {@link LeaderLatch}. Arguments: the servers, the latch's path, and the session in ms or 0. */
public final class CuratorApp implements LeaderLatchListener {
    private final Job job = new Job();
    private final CuratorFramework client;
    private final String path;
    private @Nullable LeaderLatch latch;

    private CuratorApp(CuratorFramework client, String path) {
        this.client = client;
        this.path = path;
    }

    public static void main(String[] arguments) throws Exception {
        Logging.configure(false);
        CuratorFrameworkFactory.Builder builder =
                CuratorFrameworkFactory.builder().connectString(arguments[0]).retryPolicy(new RetryForever(100));
        int sessionMillis = Integer.parseInt(arguments[2]);
        if (sessionMillis > 0) {
            builder.sessionTimeoutMs(sessionMillis);
        }
        CuratorFramework client = builder.build();
        client.start();
        Order.obeyAll(new CuratorApp(client, arguments[1])::obey);
    }

    private void obey(Order order) throws Exception {
        switch (order) {
            case STAND -> stand();
            case WORK -> job.start();
            case RESIGN -> {
                job.leading(false);
                Event.say(Event.Kind.DRAINED);
                Objects.requireNonNull(latch).close();
                latch = null;
            }
            default -> throw new IllegalArgumentException("cannot " + order);
        }
    }

    private void stand() throws Exception {
        if (latch == null) {
            latch = new LeaderLatch(client, path);
            latch.addListener(this);
            latch.start();
        }
        while (latch.getOurPath() == null) {
            Thread.sleep(10);
        }
        Event.say(Event.Kind.READY);
    }

    @Override
    public void isLeader() {
        Event.say(Event.Kind.ELECTED);
        job.leading(true);
    }

    @Override
    public void notLeader() {
        job.leading(false);
        Event.sayLost();
    }
}
