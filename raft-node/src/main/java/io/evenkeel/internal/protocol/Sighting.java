package io.evenkeel.internal.protocol;

/**
 * When a session's holder that had a lease was last heard, and how long it can be taken to have one.
 *
 * @param sentNanos the holder's own clock when it asked
 */
public record Sighting(long nanos, long untilNanos, long sentNanos) {}
