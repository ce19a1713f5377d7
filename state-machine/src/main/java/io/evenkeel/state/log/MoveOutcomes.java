package io.evenkeel.state.log;

/** How a change of leader ended, as the history names it. */
public final class MoveOutcomes {
    public static final String COMPLETED = "completed";
    public static final String EXPIRED = "expired";
    public static final String ABORTED = "aborted";
    public static final String ADVISED = "advised";

    private MoveOutcomes() {}
}
