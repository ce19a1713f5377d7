package io.evenkeel.chaos.faults;

import java.util.Locale;

/** The kinds of trouble. Weights favour those that need no new JVM, which is what a run spends most on. */
enum Fault {
    FREEZE(22),
    FREEZE_MAJORITY(3),
    /** The victim is cut off from everyone, both ways. */
    ISOLATE(14),
    /** Either the victim's traffic to the others is cut, or theirs to it. */
    ONE_WAY(14),
    /** The members fall into two sides. */
    SPLIT(8),
    /** The victim loses some of its links, and the others keep all of theirs. */
    PARTIAL(14),
    OVERLOAD(4),
    KILL(6),
    /** SIGTERM, then a restart. */
    TERMINATE(2),
    /** Killed, and restarted with an empty disk. */
    WIPE(2),
    KILL_ALL(0),
    ADD(0),
    REMOVE(0);

    final int weight;

    Fault(int weight) {
        this.weight = weight;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
