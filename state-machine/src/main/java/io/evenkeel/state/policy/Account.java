package io.evenkeel.state.policy;

import io.evenkeel.proto.internal.SteadyState;

/** The strain that one follower would have saved, had it been leading. */
final class Account {
    /** Taken off in each cycle that saves nothing, so that rare spikes never add up to a move. */
    private static final double LEAK = 0.5;

    private final SteadySettings settings;
    private double balance;

    /** What it would have saved in its present run of saving in every cycle. */
    private double streak;

    private long streakCycles;
    private long qualifiedCycles;

    Account(SteadySettings settings, SteadyState.Account saved) {
        this.settings = settings;
        balance = saved.getBalance();
        streak = saved.getStreak();
        streakCycles = saved.getStreakCycles();
        qualifiedCycles = saved.getQualifiedCycles();
    }

    /** @param betterForecast it is clearly the better node in the long run, whatever this cycle shows */
    void post(double saving, boolean betterForecast, double price) {
        double credit = saving - LEAK;
        if (saving > 0) {
            double before = credited();
            streak += saving;
            streakCycles++;
            credit = credited() - before;
        } else {
            streak = 0;
            streakCycles = 0;
        }
        balance = Math.max(0, Math.min(price, balance + credit));
        qualifiedCycles = saving > 0 || betterForecast ? qualifiedCycles + 1 : 0;
    }

    double balance() {
        return balance;
    }

    long qualifiedCycles() {
        return qualifiedCycles;
    }

    long streakCycles() {
        return streakCycles;
    }

    boolean hasLasted() {
        return streakCycles >= settings.persist();
    }

    double streak() {
        return streak;
    }

    /** The saving per cycle in the present streak. */
    double gap() {
        return streakCycles == 0 ? 0 : streak / streakCycles;
    }

    SteadyState.Account save() {
        return SteadyState.Account.newBuilder()
                .setBalance(balance)
                .setStreak(streak)
                .setStreakCycles(streakCycles)
                .setQualifiedCycles(qualifiedCycles)
                .build();
    }

    /** Until a streak has lasted it may be one spike, which is never worth more than half a move. */
    private double credited() {
        return hasLasted() ? streak : Math.min(streak, settings.price() / 2);
    }
}
