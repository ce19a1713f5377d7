package io.evenkeel;

import static io.evenkeel.Clusters.eventually;

import io.evenkeel.testing.TestCluster;
import java.nio.channels.spi.AbstractInterruptibleChannel;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class BlockedInterruptTest {
    /** Like a file on a stalled disk: an interrupt closes it on the interrupter's thread, and waits for the write. */
    private static final class StalledFile extends AbstractInterruptibleChannel {
        final Semaphore disk = new Semaphore(0);
        volatile boolean writing;

        void write() {
            begin();
            writing = true;
            disk.acquireUninterruptibly();
        }

        @Override
        protected void implCloseChannel() {
            disk.acquireUninterruptibly();
        }
    }

    @Test
    void workThatIsStuckInAFileDoesNotHoldItsNodeUp() {
        StalledFile file = new StalledFile();
        AtomicBoolean revoked = new AtomicBoolean();
        try (TestCluster cluster = TestCluster.start(
                1,
                (id, node) -> node.set("drain-timeout", "100ms")
                        .whileLeader(leadership -> file.write())
                        .listener(new LeadershipListener() {
                            @Override
                            public void onRevoked(Leadership leadership) {
                                revoked.set(true);
                            }
                        }))) {
            try {
                eventually().until(() -> file.writing);
                cluster.node("n1").leadership().orElseThrow().resign();

                eventually().atMost(Duration.ofSeconds(20)).untilTrue(revoked);
            } finally {
                file.disk.release(100);
            }
        }
    }
}
