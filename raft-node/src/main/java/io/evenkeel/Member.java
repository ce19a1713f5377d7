package io.evenkeel;

import java.util.Optional;

/**
 * A member of the cluster, whether or not it is running.
 *
 * @param address its gRPC address, as {@code host:port}
 * @param appAddress what it advertises as {@code app-address}
 */
public record Member(String id, String address, Optional<String> appAddress) {}
