/** Puts a node together, and runs the core against real threads, clocks and sockets. Nothing else depends on it. */
@NullMarked
package io.evenkeel.internal.node;

import org.jspecify.annotations.NullMarked;
