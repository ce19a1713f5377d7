package io.evenkeel.state.members;

import io.evenkeel.proto.internal.BackOffState;

/** The time for which a node that failed is passed over. It doubles on each repeat, and good behaviour undoes that. */
final class BackOff {
    private static final int MAX_DOUBLINGS = 5;
    private static final int PERIODS_TO_FORGIVE_ONE = 10;

    private BackOffState state;

    BackOff(BackOffState state) {
        this.state = state;
    }

    void strike(String cause, long nowMillis, long periodMillis) {
        long forgiven =
                Math.max(0, nowMillis - state.getUntilMillis()) / Math.max(1, PERIODS_TO_FORGIVE_ONE * periodMillis);
        int doublings = (int) Math.min(MAX_DOUBLINGS, Math.max(0, state.getStrikes() - forgiven));
        state = BackOffState.newBuilder()
                .setStrikes(doublings + 1)
                .setUntilMillis(nowMillis + (periodMillis << doublings))
                .setCause(cause)
                .build();
    }

    long remainingMillis(long nowMillis) {
        return Math.max(0, state.getUntilMillis() - nowMillis);
    }

    String cause() {
        return state.getCause();
    }

    BackOffState save() {
        return state;
    }
}
