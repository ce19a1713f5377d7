/**
 * Reads the snapshots and entries of format 1, and imports them into the cluster. It drives the state machine through
 * its public methods, and nothing else in this module depends on it.
 */
@NullMarked
package io.evenkeel.state.format1;

import org.jspecify.annotations.NullMarked;
