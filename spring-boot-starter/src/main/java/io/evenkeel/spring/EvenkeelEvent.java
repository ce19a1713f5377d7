package io.evenkeel.spring;

import io.evenkeel.EvenkeelException;
import io.evenkeel.Leadership;

/**
 * This instance's turns at the jobs of its {@link LeaderOnly} methods, or at the default job if it has none. A hand-over
 * waits for an {@code @EventListener} as it does for a {@link io.evenkeel.LeadershipListener}.
 */
public sealed interface EvenkeelEvent {
    /** This instance leads the job. A listener that throws resigns it. */
    record Elected(Leadership leadership) implements EvenkeelEvent {}

    /** A hand-over is under way, and the lease still holds. */
    record Draining(Leadership leadership) implements EvenkeelEvent {}

    /** The lease has ended, and another instance may already lead. */
    record Revoked(Leadership leadership) implements EvenkeelEvent {}

    /** The node has stopped for good, so this instance leads nothing until it is restarted. */
    record Failed(EvenkeelException cause) implements EvenkeelEvent {}
}
