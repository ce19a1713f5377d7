package io.evenkeel.internal.application;

import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.load.Sampler;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.state.job.Jobs;

/**
 * What a node lends to an {@link Application}.
 *
 * @param vetoChanged has the node look at {@link Application#veto()} again
 */
public record ApplicationContext(NodeConfig config, Sampler sampler, Threads threads, Runnable vetoChanged) {
    /** How a log line names this node's part in a job. */
    public String label(String job) {
        return job.equals(Jobs.DEFAULT) ? config.id() : config.id() + ": job " + job;
    }
}
