/**
 * Replays a load trace through the state machine that a cluster runs, and scores the result. Depends on the rest of
 * this module; reading the trace is the caller's job.
 */
@NullMarked
package io.evenkeel.state.replay;

import org.jspecify.annotations.NullMarked;
