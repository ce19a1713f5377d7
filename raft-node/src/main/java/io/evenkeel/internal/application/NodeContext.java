package io.evenkeel.internal.application;

import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.load.Sampler;
import io.evenkeel.internal.protocol.core.Core;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.state.job.Jobs;
import java.util.function.Consumer;

/**
 * What a node lends to an {@link Application}.
 *
 * @param core runs an action on the protocol's thread, and then a step
 */
public record NodeContext(NodeConfig config, Sampler sampler, Threads threads, Consumer<Consumer<Core>> core) {
    /** While there is a reason, this node hands that job over and does not lead it. Its other jobs go on. */
    public void veto(String job, String why) {
        core.accept(rules -> rules.jobs().veto(job, why));
    }

    /** Has the core take a step, at which it reads what has changed. */
    public void wakeCore() {
        core.accept(rules -> {});
    }

    /** How a log line names this node's part in a job. */
    public String label(String job) {
        return job.equals(Jobs.DEFAULT) ? config.id() : config.id() + ": job " + job;
    }
}
