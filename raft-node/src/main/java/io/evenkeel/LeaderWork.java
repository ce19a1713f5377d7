package io.evenkeel;

/** What to do while this node leads. Runs on its own thread, which is interrupted when it is time to stop. */
@FunctionalInterface
public interface LeaderWork {
    /** Returning or throwing resigns. The node takes no further turn until this has returned. */
    void run(Leadership leadership) throws Exception;
}
