package io.evenkeel.chaos.faults;

import io.evenkeel.chaos.history.Kind;
import java.util.Optional;

/**
 * One planned fault. It names a place rather than a node, since no seed decides who will be leading.
 *
 * @param place 0 for the leader, 1 for the target of the round's transfer, and so on through the other members
 * @param step the step of a hand-over that it waits for
 * @param delayLeases how long it waits otherwise
 * @param holdLeases how long it lasts, or {@link #UNTIL_REPLACED}
 * @param seed for its finer choices, such as which links to cut
 */
record Blow(Fault fault, int place, Optional<Kind> step, double delayLeases, double holdLeases, long seed) {
    /** It stays on the leader until another node writes. A majority is well throughout, so it excuses no outage. */
    static final double UNTIL_REPLACED = -1;
}
