/**
 * Replays a trace through the state machine and reports the result. Talks to no cluster.
 */
@NullMarked
package io.evenkeel.cli.simulate;

import org.jspecify.annotations.NullMarked;
