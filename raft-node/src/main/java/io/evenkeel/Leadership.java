package io.evenkeel;

import java.time.Duration;

/** One turn as leader. Safe to use from any thread. */
public interface Leadership {
    /** Larger than the token of every earlier turn. Send it with each write, to a store that refuses smaller ones. */
    long token();

    /**
     * Whether this turn's lease holds right now. It reads the clock and depends on no other thread, so it is false
     * straight after a long pause. Once false, it stays false.
     *
     * <p>The lease holds through a drain. In {@code whileLeader} work, though, this also turns false if the work calls
     * it with the drain's interrupt still pending, so that a plain {@code while (isValid())} loop ends at once.
     *
     * <p>A thread can be paused between this call and its write. Only the token protects against that.
     */
    boolean isValid();

    /** How long the lease holds if it is never renewed again; zero once it has ended. */
    Duration remaining();

    /** Begins a hand-over to another node, and returns at once. Does nothing if this turn is over. */
    void resign();
}
