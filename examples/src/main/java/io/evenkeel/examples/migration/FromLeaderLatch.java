package io.evenkeel.examples.migration;

import io.evenkeel.Evenkeel;
import io.evenkeel.JobHandle;
import io.evenkeel.Leadership;
import io.evenkeel.LeadershipListener;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.leader.LeaderLatchListener;

final class FromLeaderLatch {
    /** Work with threads of its own. */
    interface Indexer {
        void start();

        /** Returns when it has stopped, at once if it has already. */
        void stop();
    }

    private FromLeaderLatch() {}

    static AutoCloseable before(CuratorFramework curator, Indexer indexer) throws Exception {
        LeaderLatch latch = new LeaderLatch(curator, "/indexer");
        latch.addListener(new LeaderLatchListener() {
            @Override
            public void isLeader() {
                indexer.start();
            }

            @Override
            public void notLeader() {
                indexer.stop();
            }
        });
        latch.start();
        return latch;
    }

    static AutoCloseable after(Evenkeel node, Indexer indexer) {
        JobHandle offer = node.listener("indexer", new LeadershipListener() {
            @Override
            public void onElected(Leadership leadership) {
                indexer.start();
            }

            @Override
            public void onRevoked(Leadership leadership) {
                indexer.stop();
            }
        });
        return offer;
    }
}
