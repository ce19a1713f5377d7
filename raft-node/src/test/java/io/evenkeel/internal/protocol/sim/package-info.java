/**
 * A deterministic simulation: the real core and state machine over a simulated Raft log, network and clocks. One thread
 * runs it in true time, and one seed replays one run.
 */
@NullMarked
package io.evenkeel.internal.protocol.sim;

import org.jspecify.annotations.NullMarked;
