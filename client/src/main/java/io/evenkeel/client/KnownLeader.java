package io.evenkeel.client;

import java.util.Optional;

/**
 * The leader as the cluster last reported it. Good for routing; it may have changed by the time a request arrives.
 *
 * @param address the node's gRPC address, as host:port
 * @param appAddress what the node advertises as {@code app-address}
 */
public record KnownLeader(String id, long token, String address, Optional<String> appAddress) {}
