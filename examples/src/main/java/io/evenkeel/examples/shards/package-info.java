/** A consumer of a queue in twelve shards. Each shard is a job, so the shards spread over the nodes by their cost. */
@NullMarked
package io.evenkeel.examples.shards;

import org.jspecify.annotations.NullMarked;
