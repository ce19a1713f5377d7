package io.evenkeel;

/**
 * Hears of this node's turns at one job. Calls come in order, one at a time: elected, draining if the change is planned,
 * revoked, and again. Those of the default job all come on one thread. A call that blocks delays this job's later calls,
 * never the lease, so do not wait here to learn that it has ended: ask {@link Leadership#isValid()}.
 */
public interface LeadershipListener {
    /** This node leads. Start the work and return. Throwing resigns. */
    default void onElected(Leadership leadership) throws Exception {}

    /**
     * A hand-over is under way and the lease still holds. Return when the work has stopped. If that takes longer than
     * {@code drain-timeout}, the lease ends anyway and the successor waits it out.
     */
    default void onDraining(Leadership leadership) throws Exception {}

    /** The lease has ended, and another node may already lead. */
    default void onRevoked(Leadership leadership) throws Exception {}

    /** The advice on the cluster's size has changed. A listener of several jobs hears this once. */
    default void onCapacityAdvice(CapacityAdvice advice) throws Exception {}

    /**
     * This node has stopped for good, because it was removed, or its storage or Raft server failed. Close it. A listener
     * of several jobs hears this once.
     */
    default void onFailed(EvenkeelException cause) throws Exception {}
}
