package io.evenkeel;

/** This node's offer to lead one job. Safe to use from any thread. */
public interface JobHandle extends AutoCloseable {
    /**
     * Withdraws the offer, and hands the job over if this node leads it. It returns when the job's work has stopped, or
     * at worst after {@code drain-timeout} and a few leases. Called from a callback or from a job's work, it returns at
     * once. The name can then be offered again.
     */
    @Override
    void close();
}
