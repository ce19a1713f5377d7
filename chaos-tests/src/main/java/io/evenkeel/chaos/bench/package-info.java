/** The {@code bench} command: picks sections, runs them in order and prints them. Nothing depends on this package. */
@NullMarked
package io.evenkeel.chaos.bench;

import org.jspecify.annotations.NullMarked;
