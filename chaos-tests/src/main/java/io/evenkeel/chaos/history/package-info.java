/** What happened in a run, on the monotonic clock that all processes of one machine share.  */
@NullMarked
package io.evenkeel.chaos.history;

import org.jspecify.annotations.NullMarked;
