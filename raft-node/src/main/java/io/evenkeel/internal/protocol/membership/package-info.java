/**
 * Founding, joining, leaving, being dropped or removed, and the meeting of two clusters, as decisions with time as an
 * input. It depends on no thread, clock, file or socket.
 */
@NullMarked
package io.evenkeel.internal.protocol.membership;

import org.jspecify.annotations.NullMarked;
