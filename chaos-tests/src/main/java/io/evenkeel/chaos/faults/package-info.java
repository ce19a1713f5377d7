/** Plans faults from a seed, and inflicts them on a cluster. */
@NullMarked
package io.evenkeel.chaos.faults;

import org.jspecify.annotations.NullMarked;
