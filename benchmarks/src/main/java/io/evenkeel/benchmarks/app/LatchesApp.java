package io.evenkeel.benchmarks.app;

import io.evenkeel.cli.terminal.Logging;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.leader.LeaderLatchListener;
import org.apache.curator.retry.RetryForever;

/** An application with many latches on one client. Arguments: how many, the servers, a path, and the session in ms. */
public final class LatchesApp implements LeaderLatchListener {
    private final Tally.Counter counter = new Tally.Counter();
    private final List<LeaderLatch> latches = new ArrayList<>();
    private final CuratorFramework client;
    private final String path;
    private final int count;

    private LatchesApp(CuratorFramework client, String path, int count) {
        this.client = client;
        this.path = path;
        this.count = count;
    }

    public static void main(String[] arguments) throws Exception {
        Logging.configure(false);
        CuratorFramework client = CuratorFrameworkFactory.builder()
                .connectString(arguments[1])
                .sessionTimeoutMs(Integer.parseInt(arguments[3]))
                .retryPolicy(new RetryForever(100))
                .build();
        client.start();
        // Ending the session frees all its latches in one transaction.
        Runtime.getRuntime().addShutdownHook(new Thread(client::close));
        LatchesApp app = new LatchesApp(client, arguments[2], Integer.parseInt(arguments[0]));
        app.stand();
        Order.obeyAll(app::obey);
    }

    private void obey(Order order) throws Exception {
        switch (order) {
            case STAND -> stand();
            case RESIGN -> resign();
            default -> throw new IllegalArgumentException("cannot " + order);
        }
    }

    private void stand() throws Exception {
        for (int job = 0; job < count; job++) {
            LeaderLatch latch = new LeaderLatch(client, path + "/job-" + job, "", LeaderLatch.CloseMode.NOTIFY_LEADER);
            latch.addListener(this);
            latch.start();
            latches.add(latch);
        }
        for (LeaderLatch latch : latches) {
            while (latch.getOurPath() == null) {
                Thread.sleep(10);
            }
        }
        Event.say(Event.Kind.READY);
    }

    private void resign() throws IOException {
        for (LeaderLatch latch : latches) {
            latch.close();
        }
        latches.clear();
    }

    @Override
    public void isLeader() {
        counter.elected();
    }

    @Override
    public void notLeader() {
        counter.ended();
    }
}
