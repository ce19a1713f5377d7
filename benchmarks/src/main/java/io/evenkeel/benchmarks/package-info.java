/** {@code benchmarks/run}: picks sections, runs them in order and prints them. Nothing depends on this package. */
@NullMarked
package io.evenkeel.benchmarks;

import org.jspecify.annotations.NullMarked;
