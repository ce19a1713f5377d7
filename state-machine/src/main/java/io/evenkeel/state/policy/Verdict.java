package io.evenkeel.state.policy;

import io.evenkeel.state.log.Reasons;

/**
 * Stay, or move to a node.
 *
 * @param target empty to stay
 * @param reason a stable name
 * @param explanation one sentence, with the figures
 * @param progress how near a move is, from 0 to 1
 */
public record Verdict(String target, String reason, String explanation, double progress) {
    static final String LEADER_IS_BEST = "leader_is_best";
    public static final String LEADER_LOAD_UNKNOWN = "leader_load_unknown";
    public static final String WARMING_UP = "warming_up";
    static final String LEADER_HAS_ROOM = "leader_has_room";
    static final String COOLING_DOWN = "cooling_down";
    static final String CONFIRMING = "confirming";

    public static Verdict stay(String reason, String explanation) {
        return new Verdict("", reason, explanation, 0);
    }

    /** A move that advise mode holds back. */
    public static Verdict advised(String target, String explanation) {
        return new Verdict(target, "advised", Reasons.extend(explanation, "; in advise mode nothing moves"), 1);
    }

    static Verdict notYet(String reason, String explanation, double progress) {
        return new Verdict("", reason, explanation, Math.min(0.99, progress));
    }

    static Verdict move(String target, String explanation) {
        return new Verdict(target, "better_node", explanation, 1);
    }

    /** Whether it is one of the two reasons between which a settled cluster may swing. */
    public boolean isAtRest() {
        return reason.equals(LEADER_IS_BEST) || reason.equals(LEADER_HAS_ROOM);
    }

    public boolean moves() {
        return !target.isEmpty();
    }
}
