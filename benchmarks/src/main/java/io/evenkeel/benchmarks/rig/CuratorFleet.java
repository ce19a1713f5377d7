package io.evenkeel.benchmarks.rig;

import io.evenkeel.benchmarks.app.LatchesApp;
import io.evenkeel.benchmarks.app.Order;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.chaos.process.Jvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Applications with a latch for each job, and three ZooKeeper servers of their own. */
public final class CuratorFleet extends Fleet {
    private final ZooKeeper servers;
    private final Duration session;

    public CuratorFleet(Lab lab, int size, int jobs, Duration tick, Duration session) throws Exception {
        super(lab, size, jobs);
        this.servers = new ZooKeeper(lab, tick, ZooKeeper.DEFAULT_FLAGS);
        this.session = session;
        servers.awaitAll();
    }

    @Override
    List<String> command(String id) {
        return Jvm.command(
                List.of(),
                LatchesApp.class,
                List.of(Integer.toString(jobs()), servers.connectString(), "/jobs", Long.toString(session.toMillis())));
    }

    /** A latch stays with whoever came first. */
    @Override
    boolean hasItsShare(int held) {
        return true;
    }

    @Override
    public String victim() {
        return busiest();
    }

    @Override
    public void drain(String id) {
        child(id).tell(Order.RESIGN.name());
    }

    @Override
    public void restore(String id) throws Exception {
        long began = System.nanoTime();
        child(id).tell(Order.STAND.name());
        awaitReady(id, began);
    }

    @Override
    public List<Path> directories() {
        return servers.directories();
    }

    @Override
    public void close() {
        super.close();
        servers.processes().forEach(Child::close);
    }
}
