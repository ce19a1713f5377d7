package io.evenkeel;

/**
 * Describes one job as this node offers it. A call that would discard earlier work or a cost throws
 * IllegalStateException.
 *
 * <pre>{@code
 * node.offer("report", job -> job.whileLeader(work).priority(0.9).cost(meter));
 * }</pre>
 */
public interface JobBuilder {
    /** Runs the work on a thread of its own for each turn. A job has one. */
    JobBuilder whileLeader(LeaderWork work);

    /** Adds a listener. A job's listeners are called one at a time, in order, and hold up no other job's. */
    JobBuilder listener(LeadershipListener listener);

    /** This node's standing for this job, from 0 to 1, in place of the setting {@code priority}. */
    JobBuilder priority(double priority);

    /** Counts the meter's tasks as this job's cost, beside the thread of {@link #whileLeader}. */
    JobBuilder cost(WorkMeter meter);

    /** Says how much of this node's load, 0 to 100, is this job's work just now. It is asked while the job is led here. */
    JobBuilder cost(LoadSource figure);
}
