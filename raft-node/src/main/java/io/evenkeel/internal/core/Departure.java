package io.evenkeel.internal.core;

import io.evenkeel.state.Limits;

/**
 * Why a leader leaves.
 *
 * @param reason as the history names it
 * @param successor empty if none is chosen
 */
public record Departure(String reason, String detail, String successor) {
    public static final String RESIGNED = "resigned";
    public static final String WORK_FAILED = "work_failed";
    static final String INELIGIBLE = "ineligible";
    static final String SHUTDOWN = "shutdown";
    static final String SLOW_COMMITS = "slow_commits";
    static final String FAILOVER = "failover";

    public static Departure because(String reason, String detail) {
        return new Departure(reason, Limits.clip(detail), "");
    }
}
