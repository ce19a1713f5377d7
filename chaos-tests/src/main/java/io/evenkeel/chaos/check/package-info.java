/** Judges a history, with one class for each promise. Pure: it depends on the events alone. */
@NullMarked
package io.evenkeel.chaos.check;

import org.jspecify.annotations.NullMarked;
