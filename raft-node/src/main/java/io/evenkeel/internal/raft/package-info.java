/** The only package that knows Ratis: its settings, its transport over our gRPC, and our state machine as one of its own. */
@NullMarked
package io.evenkeel.internal.raft;

import org.jspecify.annotations.NullMarked;
