package io.evenkeel.internal.application;

import io.evenkeel.Leadership;

/** The leadership that {@code whileLeader} work is given, with what a schedule needs of it. */
interface WorkTurn extends Leadership {
    LeaseHandle handle();

    Thread thread();

    /** From now on a drain only unparks the thread. The end of the lease still interrupts it. */
    void spareDrainsInterrupt();

    boolean isAskedToStop();

    void warn(String what, Throwable cause);
}
