/** Starts, drives and observes each system on loopback. Depends on the programs in {@code app}, and judges nothing. */
@NullMarked
package io.evenkeel.benchmarks.rig;

import org.jspecify.annotations.NullMarked;
