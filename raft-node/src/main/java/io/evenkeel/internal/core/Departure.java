package io.evenkeel.internal.core;

import io.evenkeel.state.Limits;
import io.evenkeel.state.Reasons;

/**
 * Why a leader leaves.
 *
 * @param reason as the history names it
 * @param successor empty if none is chosen
 */
public record Departure(String reason, String detail, String successor) {
    public static final String RESIGNED = Reasons.RESIGNED;
    public static final String WORK_FAILED = Reasons.WORK_FAILED;
    static final String INELIGIBLE = Reasons.INELIGIBLE;
    static final String SHUTDOWN = Reasons.SHUTDOWN;
    static final String SLOW_COMMITS = Reasons.SLOW_COMMITS;
    static final String FAILOVER = Reasons.FAILOVER;

    public static Departure because(String reason, String detail) {
        return new Departure(reason, Limits.clip(detail), "");
    }
}
