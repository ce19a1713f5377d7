package io.evenkeel.internal.app;

import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.load.Sampler;
import io.evenkeel.internal.net.Threads;

/**
 * What a node lends to an {@link Application}.
 *
 * @param vetoChanged has the node look at {@link Application#veto()} again
 */
public record Surroundings(NodeConfig config, Sampler sampler, Threads threads, Runnable vetoChanged) {}
