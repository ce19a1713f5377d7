/** The commands behind {@code chaos-tests/run}. Nothing in the product depends on this module. */
@NullMarked
package io.evenkeel.chaos;

import org.jspecify.annotations.NullMarked;
