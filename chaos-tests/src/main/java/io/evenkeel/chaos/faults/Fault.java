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
    STALL_DISK(4),
    STALL_ALL_DISKS(3),
    /** Every sync on every node takes a quarter of a lease. */
    SLOW_DISKS(3),
    /** Restarted once it has stopped, with room again. */
    FILL_DISK(2),
    /** Every node's standard error is a full pipe. */
    BLOCK_LOGS(3),
    /** An operator drains the victim, and restores it. */
    DRAIN(7),
    /** Some named jobs are withdrawn, on the victim or everywhere, and offered again. */
    WITHDRAW(9),
    /** Some of the victim's named jobs will not stop, so their grants are abandoned. */
    HANG(5),
    KILL_ALL(0),
    /** Killed for good, while an empty node starts under another id. No operator removes it. */
    REPLACE(0),
    /** An empty node joins, and then the victim leaves by SIGTERM. */
    SURGE(0),
    /** Wiped and let back in, and then started on its old directory, which must be turned away. */
    OLD_DIRECTORY(0),
    ADD(0),
    REMOVE(0);

    final int weight;

    Fault(int weight) {
        this.weight = weight;
    }

    boolean isOfDisks() {
        return this == STALL_DISK || this == STALL_ALL_DISKS || this == SLOW_DISKS || this == FILL_DISK;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
