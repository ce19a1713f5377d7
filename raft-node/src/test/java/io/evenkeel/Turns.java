package io.evenkeel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Records every node's callbacks in one order, and notes any election that finds another lease still valid. */
final class Turns {
    final List<String> events = new CopyOnWriteArrayList<>();
    private final List<Leadership> turns = new CopyOnWriteArrayList<>();
    private final List<String> violations = new CopyOnWriteArrayList<>();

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

    void assertOneLeaderAtATime() {
        assertThat(turns).isNotEmpty();
        assertThat(violations).isEmpty();
    }
}
