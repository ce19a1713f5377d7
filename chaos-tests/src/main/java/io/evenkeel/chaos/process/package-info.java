/** Starts, signals and outlives child processes. Depends on a POSIX shell, and on no class of Evenkeel. */
@NullMarked
package io.evenkeel.chaos.process;

import org.jspecify.annotations.NullMarked;
