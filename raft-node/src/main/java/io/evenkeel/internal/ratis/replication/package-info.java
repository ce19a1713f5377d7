/** Raft's calls between members, over our own gRPC, and the guards that they pass. Knows nothing of our state machine. */
@NullMarked
package io.evenkeel.internal.ratis.replication;

import org.jspecify.annotations.NullMarked;
