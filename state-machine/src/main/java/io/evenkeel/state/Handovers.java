package io.evenkeel.state;

import io.evenkeel.proto.internal.HandoverState;
import io.evenkeel.proto.internal.Intent;
import io.evenkeel.proto.v1.HistoryRecord;
import java.util.Optional;

/** The hand-over under way, if any, with the figures on which it was begun. */
final class Handovers {
    /** A backstop only, beyond the longest drain that can be set: the holder's node ends a hand-over before this. */
    private static final long DEADLINE_MILLIS = 65 * 60_000;

    private HandoverState state;

    Handovers(HandoverState state) {
        this.state = state;
    }

    long begun() {
        return state.getBegun();
    }

    Optional<Intent> intent() {
        return state.hasIntent() ? Optional.of(state.getIntent()) : Optional.empty();
    }

    String explanation() {
        return state.getDraft().getExplanation();
    }

    boolean isOverdue(long nowMillis) {
        return state.hasIntent() && nowMillis - state.getBegunAtMillis() > DEADLINE_MILLIS;
    }

    void requireNext(long number) throws Refusal {
        if (state.hasIntent()) {
            throw Refusal.conflict("a hand-over is already under way");
        }
        if (number != begun() + 1) {
            throw Refusal.conflict("another hand-over came first");
        }
    }

    void requireUnderWay(long number) throws Refusal {
        if (!state.hasIntent() || number != begun()) {
            throw Refusal.conflict("hand-over " + number + " is not under way");
        }
    }

    void begin(HistoryRecord.Builder draft, long nowMillis) {
        long number = begun() + 1;
        state = HandoverState.newBuilder()
                .setBegun(number)
                .setIntent(Intent.newBuilder()
                        .setNumber(number)
                        .setTarget(draft.getTo())
                        .setReason(draft.getReason()))
                .setDraft(draft.setHandover(number))
                .setBegunAtMillis(nowMillis)
                .build();
    }

    /** Ends the hand-over, and returns its record for the outcome to be filled in. */
    HistoryRecord.Builder end() {
        HistoryRecord.Builder draft = state.getDraft().toBuilder();
        state = HandoverState.newBuilder().setBegun(begun()).build();
        return draft;
    }

    HandoverState save() {
        return state;
    }
}
