/** Puts a node together, and runs the core against real threads, clocks and sockets. No other internal package depends on it. */
@NullMarked
package io.evenkeel.internal.runtime;

import org.jspecify.annotations.NullMarked;
