/** Which firing of a job's schedule runs when, as pure decisions. Times are the wall clock's, in milliseconds. */
@NullMarked
package io.evenkeel.internal.protocol.schedule;

import org.jspecify.annotations.NullMarked;
