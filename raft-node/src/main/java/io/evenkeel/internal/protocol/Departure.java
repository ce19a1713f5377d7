package io.evenkeel.internal.protocol;

import io.evenkeel.state.log.Limits;

/**
 * Why a leader leaves.
 *
 * @param reason as the history names it
 * @param successor empty if none is chosen
 */
public record Departure(String reason, String detail, String successor) {
    public static Departure because(String reason, String detail) {
        return new Departure(reason, Limits.clip(detail), "");
    }
}
