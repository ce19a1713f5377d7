package io.evenkeel.state.policy;

/** The verdicts of {@link SteadyPolicy} on one cycle, in words. */
record SteadyVerdicts(SteadySettings settings, Reading leader, double leadingCost, double doubtedCost, double price) {

    Verdict coolingDown(long cycles) {
        return Verdict.stay(
                Verdict.COOLING_DOWN,
                leader.id() + " has just taken over, and stays for at least " + Words.count(cycles, "cycle")
                        + " more.");
    }

    Verdict sampleMissing() {
        return Verdict.stay(Verdict.LEADER_LOAD_UNKNOWN, leader.id() + " gave no sample in this cycle.");
    }

    Verdict noContender() {
        return hasRoom()
                ? room(0)
                : Verdict.stay(
                        Verdict.LEADER_IS_BEST,
                        leaderAt() + ", but no other node would clearly do better" + cost() + ".");
    }

    Verdict notYet(Reading best, Account account) {
        double saved = account.balance() / price;
        if (hasRoom()) {
            return room(saved);
        }
        if (saved < 1) {
            return Verdict.notYet(
                    "not_yet_worth_it",
                    comparison(best) + "; a move would have saved " + Math.round(account.balance()) + " of the "
                            + Math.round(price) + " that it takes.",
                    saved);
        }
        return Verdict.notYet(
                Verdict.CONFIRMING,
                comparison(best) + ", for " + account.qualifiedCycles() + " of " + settings.persist() + " cycles.",
                (double) account.qualifiedCycles() / settings.persist());
    }

    Verdict move(Reading best, Account account) {
        String why = "leading there would have saved " + Math.round(Math.max(account.balance(), account.streak()))
                + " points of load above " + Words.number(settings.comfort());
        if (doubtedCost > account.gap()) {
            why = "it moves to test whether leading adds " + Words.number(leadingCost + doubtedCost);
        } else if (settings.isStarved(leader)) {
            why = leader.id() + " has been starved by its CPU quota for " + Words.time(leader.starvedMillis());
        }
        return Verdict.move(best.id(), comparison(best) + "; " + why + ".");
    }

    private boolean hasRoom() {
        return leader.load() <= settings.comfort();
    }

    private Verdict room(double progress) {
        return Verdict.notYet(
                Verdict.LEADER_HAS_ROOM,
                leaderAt() + ", within the comfort level of " + Words.number(settings.comfort()) + ".",
                progress);
    }

    private String leaderAt() {
        return leader.id() + " is at " + Words.number(leader.load());
    }

    private String comparison(Reading best) {
        return leaderAt() + " and " + best.id() + " would be at " + Words.number(best.load() + leadingCost) + cost();
    }

    private String cost() {
        return leadingCost < 0.5 ? "" : " with the " + Words.number(leadingCost) + " that leading adds";
    }
}
