package io.evenkeel;

import java.time.Duration;

/** One turn as leader of one job. Safe to use from any thread. */
public interface Leadership {
    /** The job's name: {@code default} for the unnamed leadership. */
    default String job() {
        return "default";
    }

    /** Larger than that of every earlier turn at this job. Send it with each write, to a store that refuses smaller ones. */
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
