/** What every part of the state shares: limits on the log, refusals, names of reasons, and hashing. */
@NullMarked
package io.evenkeel.state.log;

import org.jspecify.annotations.NullMarked;
