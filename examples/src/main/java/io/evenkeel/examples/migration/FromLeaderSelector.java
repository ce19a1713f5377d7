package io.evenkeel.examples.migration;

import io.evenkeel.Evenkeel;
import io.evenkeel.JobHandle;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.leader.LeaderSelector;
import org.apache.curator.framework.recipes.leader.LeaderSelectorListenerAdapter;

final class FromLeaderSelector {
    interface Outbox {
        void sendNext() throws InterruptedException;
    }

    private FromLeaderSelector() {}

    static AutoCloseable before(CuratorFramework curator, Outbox outbox) {
        LeaderSelector selector = new LeaderSelector(curator, "/outbox", new LeaderSelectorListenerAdapter() {
            @Override
            public void takeLeadership(CuratorFramework client) throws InterruptedException {
                while (!Thread.currentThread().isInterrupted()) {
                    outbox.sendNext();
                }
            }
        });
        selector.autoRequeue();
        selector.start();
        return selector;
    }

    static AutoCloseable after(Evenkeel node, Outbox outbox) {
        JobHandle offer = node.whileLeader("outbox", leadership -> {
            while (leadership.isValid()) {
                outbox.sendNext();
            }
        });
        return offer;
    }
}
