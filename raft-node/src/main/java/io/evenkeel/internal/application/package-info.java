/** The application's side of a turn: its callbacks, its work and its veto, each on a thread that the protocol never waits for. */
@NullMarked
package io.evenkeel.internal.application;

import org.jspecify.annotations.NullMarked;
