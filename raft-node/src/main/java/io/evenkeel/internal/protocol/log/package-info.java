/**
 * What goes into the log and when: samples, cycles, and the entries that the Raft leader makes of them.
 */
@NullMarked
package io.evenkeel.internal.protocol.log;

import org.jspecify.annotations.NullMarked;
