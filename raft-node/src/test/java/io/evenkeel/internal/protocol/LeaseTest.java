package io.evenkeel.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.state.job.Jobs;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class LeaseTest {
    private static final int RACES = 200;

    private final SessionLease session = new SessionLease(100);
    private final Lease lease = leaseOf(session);

    @Test
    void holdsUntilItsDeadlineAndNotAtIt() {
        assertThat(lease.remainingAt(99)).isEqualTo(1);
        assertThat(lease.holdsAt(100)).isFalse();
    }

    @Test
    void extensionMovesTheDeadlineOnlyForward() {
        session.extend(200, 50);
        session.extend(150, 60);

        assertThat(lease.remainingAt(60)).isEqualTo(140);
    }

    @Test
    void extensionAfterTheDeadlineEndsIt() {
        session.extend(300, 100);

        assertThat(lease.holdsAt(101)).isFalse();
        assertThat(lease.givenNanos()).isEqualTo(100);
    }

    @Test
    void onceSeenLapsedItIsNotExtendedByAThreadWithAnOlderReading() {
        assertThat(lease.holdsAt(100)).isFalse();
        session.extend(300, 90);

        assertThat(lease.holdsAt(101)).isFalse();
    }

    @Test
    void onceGivenUpItStaysEndedAndTheSessionsOtherJobsGoOn() {
        Lease other = leaseOf(session);

        lease.end();
        lease.freeze();
        session.extend(200, 50);

        assertThat(lease.remainingAt(50)).isZero();
        assertThat(lease.givenNanos()).isEqualTo(100);
        assertThat(other.remainingAt(50)).isEqualTo(150);
    }

    @Test
    void frozenLeaseRunsToTheDeadlineThatItHad() {
        session.extend(150, 10);
        lease.freeze();
        session.extend(300, 50);

        assertThat(lease.remainingAt(149)).isEqualTo(1);
        assertThat(lease.holdsAt(150)).isFalse();
        assertThat(lease.givenNanos()).isEqualTo(150);
    }

    @Test
    void deadlineMayLieBeyondTheWrapOfTheClock() {
        long now = Long.MAX_VALUE - 10;
        SessionLease wrapping = new SessionLease(now + 5);
        Lease held = leaseOf(wrapping);

        wrapping.extend(now + 100, now);

        assertThat(held.remainingAt(now + 1)).isEqualTo(99);
        assertThat(held.holdsAt(now + 99)).isTrue();
        assertThat(held.holdsAt(now + 100)).isFalse();
    }

    /** One thread extends without rest, so the lapse falls inside an extension whether or not they share a core. */
    @Test
    void lapsingWinsARaceAgainstExtending() {
        AtomicReference<SessionLease> extending = new AtomicReference<>();
        AtomicReference<SessionLease> wanted = new AtomicReference<>(new SessionLease(1));
        CompletableFuture<Void> extender = CompletableFuture.runAsync(
                () -> {
                    long until = 1;
                    for (SessionLease next = wanted.get(); next != null; next = wanted.get()) {
                        for (int i = 0; i < 100; i++) {
                            next.extend(++until, 0);
                        }
                        extending.set(next);
                    }
                },
                task -> new Thread(task, "extender").start());
        try {
            SessionLease ended = null;
            for (int race = 0; race < RACES; race++) {
                SessionLease next = new SessionLease(1);
                wanted.set(next);
                while (extending.get() != next) {
                    LockSupport.parkNanos(1_000);
                }
                assertThat(ended != null && leaseOf(ended).holdsAt(0))
                        .as("revived in race %d", race)
                        .isFalse();
                assertThat(leaseOf(next).holdsAt(Long.MAX_VALUE / 2)).isFalse();
                ended = next;
            }
        } finally {
            wanted.set(null);
            extender.join();
        }
    }

    private static Lease leaseOf(SessionLease session) {
        return new Lease(Jobs.DEFAULT, 7, OptionalLong.empty(), 0, session);
    }
}
