package io.evenkeel.internal.application;

import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.load.Sampler;
import io.evenkeel.internal.threads.Threads;

/**
 * What a node lends to an {@link Application}.
 *
 * @param vetoChanged has the node look at {@link Application#veto()} again
 */
public record ApplicationContext(NodeConfig config, Sampler sampler, Threads threads, Runnable vetoChanged) {}
