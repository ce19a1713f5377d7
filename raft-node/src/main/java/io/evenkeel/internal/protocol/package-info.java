/**
 * What the protocol's rules share: a step, its timing, and the actions open to it. Here and below there is no thread,
 * clock or socket; time is an input. Depends on the state machine's view.
 */
@NullMarked
package io.evenkeel.internal.protocol;

import org.jspecify.annotations.NullMarked;
