package io.evenkeel.state;

import io.evenkeel.proto.internal.Abort;
import io.evenkeel.proto.internal.Grant;
import io.evenkeel.proto.internal.GrantState;
import io.evenkeel.proto.internal.Intend;
import io.evenkeel.proto.internal.Intent;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.policy.Succession;
import io.evenkeel.state.policy.Verdict;

/** How a turn as leader begins and ends, and what that means for the history, the back-offs and the policy. */
final class Turns {
    private final Cluster cluster;

    Turns(Cluster cluster) {
        this.cluster = cluster;
    }

    void grant(long index, Grant grant, long wallMillis) throws Refusal {
        cluster.members.require(grant.getNode());
        cluster.grants.check(grant);
        if (grant.hasRelease()) {
            release(grant.getRelease());
        }
        GrantState old = cluster.grants.state();
        if (cluster.grants.isHeld()) {
            backOffHolder(Reasons.FAILOVER);
        }
        HistoryRecord.Builder record = recordOfEnding(old);
        String meantFor = record.getTo();
        cluster.grants.grant(index, grant);
        cluster.history.beginTurn(dated(record.setTo(grant.getNode()), wallMillis));

        boolean asMeant =
                meantFor.isEmpty() ? !grant.getNode().equals(old.getHolder()) : meantFor.equals(grant.getNode());
        Succession.Cause cause = asMeant ? causeOf(record.getReason()) : Succession.Cause.NECESSITY;
        long holdMillis = cause == Succession.Cause.OPERATOR
                ? cluster.settings.inForce().get(PolicySettings.OPERATOR_HOLD).toMillis()
                : 0;
        cluster.judge.turnBegan(
                new Succession(old.getHolder(), grant.getNode(), cause), cluster.nowMillis() + holdMillis);
    }

    void release(Release release) throws Refusal {
        cluster.grants.release(
                release,
                cluster.members.find(release.getSuccessor()).map(Member::id).orElse(""));
        String reason = cluster.grants.state().getReleaseReason();
        String intended = cluster.handovers.intent().map(Intent::getReason).orElse("");
        if (Reasons.backsOff(reason) || Reasons.backsOff(intended)) {
            backOffHolder(Reasons.backsOff(reason) ? reason : intended);
        }
    }

    void intend(Intend intend) throws Refusal {
        if (!intend.getTarget().isEmpty()) {
            requireFitTarget(cluster.members.require(intend.getTarget()));
        }
        cluster.grants.requireCurrent(intend.getToken());
        cluster.handovers.requireNext(intend.getNumber());
        String reason = Reasons.clean(intend.getReason());
        String explanation = Reasons.explain(reason, cluster.grants.state().getHolder(), intend.getDetail());
        cluster.handovers.begin(draft(reason, intend.getTarget(), explanation), cluster.nowMillis());
    }

    void abort(Abort abort, long wallMillis) throws Refusal {
        cluster.handovers.requireUnderWay(abort.getNumber());
        abandon(Limits.clip(abort.getDetail()), wallMillis);
    }

    /** Follows each cycle: a verdict to move begins a hand-over, or in advise mode goes on record. */
    void actOnVerdict(long wallMillis) {
        if (cluster.handovers.isOverdue(cluster.nowMillis())) {
            abandon("it was not finished in time", wallMillis);
        }
        Verdict verdict = cluster.judge.verdict();
        if (!verdict.moves() || cluster.handovers.intent().isPresent()) {
            return;
        }
        if (!cluster.judge.advises()) {
            cluster.handovers.begin(draft(Reasons.LOAD, verdict.target(), verdict.explanation()), cluster.nowMillis());
        } else if (cluster.judge.noteAdvice(cluster.cycle())) {
            HistoryRecord.Builder advice = draft(Reasons.LOAD, verdict.target(), verdict.explanation());
            cluster.history.add(dated(advice.setOutcome(MoveOutcomes.ADVISED), wallMillis));
        }
    }

    private void abandon(String why, long wallMillis) {
        HistoryRecord.Builder record = cluster.handovers.end().setOutcome(MoveOutcomes.ABORTED);
        String ending = why.isEmpty() ? "; the hand-over failed" : "; the hand-over failed: " + why;
        cluster.history.add(dated(record.setExplanation(Reasons.extend(record.getExplanation(), ending)), wallMillis));
        if (record.hasTo()) {
            cluster.backOff(record.getTo(), "a hand-over to it failed");
        }
    }

    private HistoryRecord.Builder recordOfEnding(GrantState old) {
        if (cluster.handovers.intent().isPresent()) {
            boolean inTime = old.getReleased() && !old.getReleaseReason().equals(Reasons.FAILOVER);
            return cluster.handovers.end().setOutcome(inTime ? MoveOutcomes.COMPLETED : MoveOutcomes.EXPIRED);
        }
        String reason = old.getReleaseReason();
        if (reason.isEmpty()) {
            reason = old.getHolder().isEmpty() ? Reasons.FOUNDED : Reasons.FAILOVER;
        }
        return draft(reason, "", Reasons.explain(reason, old.getHolder(), "")).setOutcome(MoveOutcomes.COMPLETED);
    }

    private void requireFitTarget(Member target) throws Refusal {
        if (target.id().equals(cluster.grants.leader())) {
            throw Refusal.conflict(target.id() + " already leads");
        }
        if (target.profile().getNeverLead()) {
            throw Refusal.conflict(target.id() + " is set to never-lead");
        }
        if (!target.mayLead()) {
            String why = target.declared().isEmpty()
                    ? "it has not finished joining"
                    : target.profile().getIneligible();
            throw Refusal.conflict(target.id() + " is not eligible to lead: " + why);
        }
    }

    private void backOffHolder(String reason) {
        if (!cluster.grants.holderDropped()) {
            String cause = reason.equals(Reasons.FAILOVER) ? "its lease ran out" : "its last turn ended with " + reason;
            cluster.backOff(cluster.grants.state().getHolder(), cause);
        }
    }

    private HistoryRecord.Builder draft(String reason, String target, String explanation) {
        HistoryRecord.Builder draft = Figures.record(cluster).setReason(reason).setExplanation(explanation);
        if (!cluster.grants.state().getHolder().isEmpty()) {
            draft.setFrom(cluster.grants.state().getHolder());
        }
        return target.isEmpty() ? draft : draft.setTo(target);
    }

    private HistoryRecord.Builder dated(HistoryRecord.Builder record, long wallMillis) {
        return record.setTimeMillis(wallMillis)
                .setCycle(cluster.cycle())
                .setToken(cluster.grants.state().getToken());
    }

    private static Succession.Cause causeOf(String reason) {
        return switch (reason) {
            case Reasons.LOAD -> Succession.Cause.VERDICT;
            case Reasons.OPERATOR -> Succession.Cause.OPERATOR;
            default -> Succession.Cause.NECESSITY;
        };
    }
}
