package io.evenkeel.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.state.job.Jobs;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class LeaseTest {
    private static final int RACES = 200;

    @Test
    void holdsUntilItsDeadlineAndNotAtIt() {
        Lease lease = leaseUntil(100);

        assertThat(lease.remainingAt(99)).isEqualTo(1);
        assertThat(lease.holdsAt(100)).isFalse();
    }

    @Test
    void extensionMovesTheDeadlineOnlyForward() {
        Lease lease = leaseUntil(100);
        lease.extend(200, 50);
        lease.extend(150, 60);

        assertThat(lease.remainingAt(60)).isEqualTo(140);
    }

    @Test
    void extensionAfterTheDeadlineEndsIt() {
        Lease lease = leaseUntil(100);
        lease.extend(300, 100);

        assertThat(lease.holdsAt(101)).isFalse();
    }

    @Test
    void onceSeenLapsedItIsNotExtendedByAThreadWithAnOlderReading() {
        Lease lease = leaseUntil(100);
        assertThat(lease.holdsAt(100)).isFalse();
        lease.extend(300, 90);

        assertThat(lease.holdsAt(101)).isFalse();
    }

    @Test
    void onceGivenUpItStaysEndedWhateverTheClockReads() {
        for (long now : new long[] {Long.MIN_VALUE + 1, -50, 0, 50, Long.MAX_VALUE - 1}) {
            Lease lease = leaseUntil(now + 100);
            lease.end();
            lease.extend(now + 200, now);

            assertThat(lease.remainingAt(now)).isZero();
        }
    }

    @Test
    void deadlineMayLieBeyondTheWrapOfTheClock() {
        long now = Long.MAX_VALUE - 10;
        Lease lease = leaseUntil(now + 5);
        lease.extend(now + 100, now);

        assertThat(lease.remainingAt(now + 1)).isEqualTo(99);
        assertThat(lease.holdsAt(now + 99)).isTrue();
        assertThat(lease.holdsAt(now + 100)).isFalse();
    }

    @Test
    void endingWinsARaceAgainstExtending() {
        race(lease -> {
            lease.end();
            return true;
        });
    }

    @Test
    void lapsingWinsARaceAgainstExtending() {
        race(lease -> !lease.holdsAt(Long.MAX_VALUE / 2));
    }

    private static Lease leaseUntil(long deadlineNanos) {
        return new Lease(Jobs.DEFAULT, 7, OptionalLong.empty(), deadlineNanos);
    }

    /** One thread extends without rest, so the ending falls inside an extension whether or not they share a core. */
    private static void race(Predicate<Lease> ends) {
        AtomicReference<Lease> extending = new AtomicReference<>();
        AtomicReference<Lease> wanted = new AtomicReference<>(leaseUntil(1));
        CompletableFuture<Void> extender = CompletableFuture.runAsync(
                () -> {
                    long until = 1;
                    for (Lease lease = wanted.get(); lease != null; lease = wanted.get()) {
                        for (int i = 0; i < 100; i++) {
                            lease.extend(++until, 0);
                        }
                        extending.set(lease);
                    }
                },
                task -> new Thread(task, "extender").start());
        try {
            Lease ended = null;
            for (int race = 0; race < RACES; race++) {
                Lease lease = leaseUntil(1);
                wanted.set(lease);
                while (extending.get() != lease) {
                    LockSupport.parkNanos(1_000);
                }
                assertThat(ended != null && ended.holdsAt(0))
                        .as("revived in race %d", race)
                        .isFalse();
                assertThat(ends.test(lease)).isTrue();
                ended = lease;
            }
        } finally {
            wanted.set(null);
            extender.join();
        }
    }
}
