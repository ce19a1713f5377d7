/** The lease, hand-over and nomination rules, as steps with time as an input. No thread, clock or socket: it depends on the state machine's view, and acts through {@link io.evenkeel.internal.protocol.Actions}. */
@NullMarked
package io.evenkeel.internal.protocol;

import org.jspecify.annotations.NullMarked;
