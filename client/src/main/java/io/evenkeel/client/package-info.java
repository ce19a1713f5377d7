/**
 * Finds the leader from outside the cluster. Start at {@link io.evenkeel.client.LeaderClient}. Depends on gRPC and the
 * protobuf messages, not on Ratis; nothing under {@code internal} is API.
 */
@NullMarked
package io.evenkeel.client;

import org.jspecify.annotations.NullMarked;
