package io.evenkeel.state.placement;

import io.evenkeel.proto.internal.AdviceState;
import io.evenkeel.proto.internal.JudgeState;
import io.evenkeel.proto.internal.VerdictState;
import io.evenkeel.state.policy.Policy;
import io.evenkeel.state.policy.Reading;
import io.evenkeel.state.policy.Round;
import io.evenkeel.state.policy.Succession;
import io.evenkeel.state.policy.Verdict;
import io.evenkeel.state.policy.Words;
import io.evenkeel.state.settings.Settings;

/** Reaches each cycle's verdict: by the rules that hold for every policy, and then by the policy in force. */
public final class Judge {
    private static final Verdict PENDING = Verdict.stay("awaiting_cycle", "The next cycle will bring a verdict.");
    private static final long ADVICE_LAPSES_CYCLES = 10;
    private static final long ADVICE_CHANGES_CYCLES = 60;

    private Policy policy;
    private Verdict verdict;
    private boolean advise;
    private long holdUntilMillis;
    private AdviceState advice;

    public Judge(JudgeState saved, Settings settings) {
        policy = Policy.of(settings, saved.getPolicy());
        VerdictState last = saved.getVerdict();
        verdict = saved.hasVerdict()
                ? new Verdict(last.getTarget(), last.getReason(), last.getExplanation(), last.getProgress())
                : PENDING;
        advise = saved.getAdvise();
        holdUntilMillis = saved.getHoldUntilMillis();
        advice = saved.getAdvice();
    }

    public Policy policy() {
        return policy;
    }

    public Verdict verdict() {
        return verdict;
    }

    public boolean advises() {
        return advise;
    }

    public void setMode(boolean advise) {
        if (advise != this.advise) {
            advice = AdviceState.getDefaultInstance();
        }
        this.advise = advise;
    }

    /** The same policy keeps what it knows; another starts from nothing. */
    public void configure(Settings settings) {
        policy = Policy.of(settings, policy.save());
        verdict = PENDING;
    }

    public void judge(Round round, long nowMillis) {
        policy.observe(round);
        Reading leader = round.leader();
        if (leader == null) {
            verdict = PENDING;
        } else if (nowMillis < holdUntilMillis) {
            verdict = Verdict.stay(
                    "operator_hold",
                    "An operator chose " + leader.id() + ", so the policy leaves it alone for another "
                            + Words.time(holdUntilMillis - nowMillis) + ".");
        } else if (leader.silent()) {
            verdict = Verdict.stay(
                    Verdict.LEADER_LOAD_UNKNOWN, leader.id() + " reports no load, so nothing is compared.");
        } else if (!leader.warm()) {
            verdict =
                    Verdict.stay(Verdict.WARMING_UP, leader.id() + " has not yet given enough samples to be compared.");
        } else if (round.nodes().stream().noneMatch(round::challenges)) {
            verdict = Verdict.stay(
                    "no_candidate", "No other node is warm and fit to take over from " + leader.id() + ".");
        } else {
            verdict = policy.verdict(round, leader);
        }
    }

    /** Notes this cycle's move verdict as advice, and says whether it is news that belongs in the history. */
    public boolean noteAdvice(long cycle) {
        boolean lapsed = advice.getTarget().isEmpty() || cycle - advice.getRepeatedCycle() > ADVICE_LAPSES_CYCLES;
        boolean changed = !advice.getTarget().equals(verdict.target())
                && cycle - advice.getRecordedCycle() >= ADVICE_CHANGES_CYCLES;
        AdviceState.Builder next = advice.toBuilder().setRepeatedCycle(cycle);
        if (lapsed || changed) {
            next.setTarget(verdict.target()).setRecordedCycle(cycle);
        }
        advice = next.build();
        return lapsed || changed;
    }

    public void turnBegan(Succession succession, long holdUntilMillis) {
        if (!succession.from().equals(succession.to())) {
            policy.leaderChanged(succession);
        }
        this.holdUntilMillis = holdUntilMillis;
        advice = AdviceState.getDefaultInstance();
        verdict = PENDING;
    }

    /** Takes back a verdict that names a node which has since dropped out of the running. */
    public void withdraw(String id) {
        if (verdict.target().equals(id)) {
            verdict = PENDING;
        }
    }

    public JudgeState save() {
        return JudgeState.newBuilder()
                .setPolicy(policy.save())
                .setVerdict(VerdictState.newBuilder()
                        .setTarget(verdict.target())
                        .setReason(verdict.reason())
                        .setExplanation(verdict.explanation())
                        .setProgress(verdict.progress()))
                .setAdvise(advise)
                .setHoldUntilMillis(holdUntilMillis)
                .setAdvice(advice)
                .build();
    }
}
