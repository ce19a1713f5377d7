package io.evenkeel;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.testing.TestCluster;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Records every node's callbacks in one order, and notes any election that finds another lease still valid. Registered
 * as an extension, it fails each test in which one did.
 */
final class Turns implements AfterEachCallback {
    final List<String> events = new CopyOnWriteArrayList<>();
    private final List<Leadership> turns = new CopyOnWriteArrayList<>();
    private final List<String> violations = new CopyOnWriteArrayList<>();

    /** A cluster whose turns are recorded here, with the default lease of 2 s. */
    TestCluster startCluster(int size) {
        return TestCluster.start(size, (id, node) -> node.listener(of(id)).set("failover-timeout", "2s"));
    }

    LeadershipListener of(String id) {
        return new LeadershipListener() {
            @Override
            public void onElected(Leadership leadership) {
                turns.stream()
                        .filter(earlier -> earlier.isValid() || earlier.token() >= leadership.token())
                        .forEach(earlier -> violations.add(earlier + " against " + leadership));
                turns.add(leadership);
                events.add(id + " elected");
            }

            @Override
            public void onDraining(Leadership leadership) {
                events.add(id + (leadership.isValid() ? " draining" : " draining without a lease"));
            }

            @Override
            public void onRevoked(Leadership leadership) {
                events.add(id + (leadership.isValid() ? " revoked with a lease" : " revoked"));
            }

            @Override
            public void onFailed(EvenkeelException cause) {
                events.add(id + " failed: " + cause.getMessage());
            }
        };
    }

    @Override
    public void afterEach(ExtensionContext test) {
        assertOneLeaderAtATime();
    }

    void assertOneLeaderAtATime() {
        assertThat(turns).isNotEmpty();
        assertThat(violations).isEmpty();
    }
}
