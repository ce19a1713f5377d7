package io.evenkeel;

import java.util.Optional;

/**
 * The leader as a node last heard of it. Good for routing; only {@link Leadership} permits the leader's work.
 *
 * @param appAddress what that node advertises as {@code app-address}
 */
public record Leader(String id, long token, Optional<String> appAddress) {}
