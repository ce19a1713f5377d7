package io.evenkeel.benchmarks.app;

import io.evenkeel.Leadership;
import io.evenkeel.cli.terminal.Logging;
import io.evenkeel.testing.TestCluster;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** For JMH: the check of a real node's lease, beside the clock that it reads. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls start() first.
public class LeaseCheck {
    private TestCluster cluster;
    private Leadership leadership;

    @Setup
    public void start() {
        Logging.configure(false);
        cluster = TestCluster.start(1);
        leadership = cluster.node(cluster.awaitLeader().id()).leadership().orElseThrow();
    }

    @Benchmark
    public boolean isValid() {
        return leadership.isValid();
    }

    @Benchmark
    public long nanoTime() {
        return System.nanoTime();
    }

    @TearDown
    public void stop() {
        boolean held = leadership.isValid();
        cluster.close();
        if (!held) {
            throw new IllegalStateException("the lease ended, so what was timed is not the check of a live one");
        }
    }
}
