package io.evenkeel.state.policy;

import io.evenkeel.proto.internal.SteadyState;

/**
 * What an account must reach. It rises after moves that did not pay off, but only against gaps like the ones that
 * prompted them: a clearly larger overload is answered at the plain price.
 */
final class MovePrice {
    private static final double FADE_PER_CYCLE = 0.0005;
    private static final double CLEARLY = 1.5;

    /** How many pay-offs of gain or loss are remembered. */
    private static final double SAVING_BOUND = 10;

    private final SteadySettings settings;

    /** The price is the plain one times one more than this. */
    private double surcharge;

    private double misleadingGap;
    private boolean hasMoved;
    private double lastGap;
    private double lastSaving;

    MovePrice(SteadySettings settings, SteadyState.MovePrice saved) {
        this.settings = settings;
        surcharge = Math.min(settings.maxPriceFactor() - 1, saved.getSurcharge());
        misleadingGap = saved.getMisleadingGap();
        hasMoved = saved.getHasMoved();
        lastGap = saved.getLastGap();
        lastSaving = saved.getLastSaving();
    }

    double value() {
        return settings.price() * (1 + surcharge);
    }

    boolean isMetBy(Account account) {
        boolean overload =
                account.hasLasted() && account.streak() >= settings.price() && account.gap() > CLEARLY * misleadingGap;
        return overload || (account.balance() >= value() && account.qualifiedCycles() >= settings.persist());
    }

    void fade() {
        surcharge -= FADE_PER_CYCLE * surcharge;
    }

    /** Credits the last move with what it saved in this cycle, which may be less than nothing. */
    void credit(double saving) {
        double bound = SAVING_BOUND * settings.payOff();
        lastSaving = Math.max(-bound, Math.min(bound, lastSaving + saving));
    }

    /** A swing that only the surcharge sat out keeps the price above its size, for as long as such swings go on. */
    void streakEnded(Account account) {
        if (surcharge > 0 && account.hasLasted() && account.streak() > settings.price()) {
            raiseTo(CLEARLY * account.streak() / settings.price());
            misleadingGap = Math.max(misleadingGap, account.gap());
        }
    }

    /** Settles the move before this one. */
    void moved(double gap) {
        if (hasMoved && lastSaving < settings.payOff()) {
            raiseTo(2 * (1 + surcharge));
            misleadingGap = Math.max(misleadingGap, lastGap);
        } else {
            surcharge = 0;
            misleadingGap = 0;
        }
        hasMoved = true;
        lastGap = gap;
        lastSaving = 0;
    }

    /** A move that a crash or an operator has cut short, or that tests the cost of leading, is not held against the policy. */
    void overtaken() {
        hasMoved = false;
    }

    SteadyState.MovePrice save() {
        return SteadyState.MovePrice.newBuilder()
                .setSurcharge(surcharge)
                .setMisleadingGap(misleadingGap)
                .setHasMoved(hasMoved)
                .setLastGap(lastGap)
                .setLastSaving(lastSaving)
                .build();
    }

    private void raiseTo(double factor) {
        surcharge = Math.max(surcharge, Math.min(settings.maxPriceFactor(), factor) - 1);
    }
}
