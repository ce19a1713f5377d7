/** This node's Ratis server: its settings, our state machine as one of its own, and requests to it. */
@NullMarked
package io.evenkeel.internal.ratis.server;

import org.jspecify.annotations.NullMarked;
