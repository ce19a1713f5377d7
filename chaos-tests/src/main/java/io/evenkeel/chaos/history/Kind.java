package io.evenkeel.chaos.history;

/** What an {@link Event} reports, and what its token, number and text then mean. */
public enum Kind {
    /** A node has opened its ports. */
    LISTENING,
    /** {@code onElected} was called. */
    ELECTED,
    /** {@code isValid()} was true after the event's time. The number is that time plus {@code remaining()}. */
    VALID,
    /** The job is about to return, which lets the node release the lease. */
    STOPPED,
    /** The job has checked its lease and waits to be frozen before it writes. */
    STALLED,
    /** The stalled job runs again. The text is the first answer of {@code isValid()}. */
    WOKE,
    /** The leader has seen the intent of its hand-over committed. */
    INTENDED,
    /** A new leader has become Raft leader too, which ends a hand-over. */
    RAFT_MOVED,
    /** {@code onDraining} was called. */
    DRAINING,
    /** {@code onRevoked} was called. */
    REVOKED,
    /** {@code onRevoked} is returning, so a release comes next. */
    RELEASING,
    /** A node has applied the cycle of that number, whose digest is the text. */
    CYCLE,
    /** A node has looked at its status. The token is its leader's if all is well, and 0 otherwise. */
    HEALTH,
    /** The members that a node knows, as text. The number says how many of them are in the running. */
    MEMBERS,
    /** The number of named jobs in a node's state has fallen, to that number. */
    JOBS_LEFT,
    /** A job that was told to stop goes on. */
    HUNG,
    /** A node has stopped for good, and the text says why. */
    FAILED,
    /** The store took a write from the event's source. */
    ACCEPTED,
    /** The store refused a write, having seen a larger token. */
    REFUSED,
    /** The event's source is about to be removed or to have its disk filled, and may therefore stop. */
    DISMISSED,
    /** The step of a hand-over that the text names has been reached, and the fault of that number was waiting for it. */
    AIMED,
    /** The new cluster has settled, and the faults are about to begin. Outages before this are not judged. */
    SETTLED,
    /** The text counts the history's records by their reasons. */
    MOVES,
    /** The fault of that number begins. */
    FAULT,
    /** The fault of that number no longer excuses an outage. */
    OVER,
    /** A process ended unasked. The number is its exit status. */
    CRASHED,
    /** The run gave up waiting for what the text names. */
    STUCK,
    /** For the reader alone. */
    NOTE
}
