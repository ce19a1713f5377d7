package io.evenkeel.state;

import io.evenkeel.proto.internal.Annotate;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Expire;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Move;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.MoveOutcomes;
import io.evenkeel.state.log.Reasons;
import io.evenkeel.state.log.Refusal;
import io.evenkeel.state.placement.Assignment;
import io.evenkeel.state.placement.Placement;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.policy.Succession;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** How a grant begins and ends. Only its holder's release, or the end of its session, ends one. */
final class Grants {

    private final Cluster cluster;
    private final Placement placement;
    private final Handovers handovers;
    private final Offers offers;
    /** The jobs of a batch share one in memory. */
    private Move lastMove = Move.getDefaultInstance();

    Grants(Cluster cluster, Placement placement, Handovers handovers, Offers offers) {
        this.cluster = cluster;
        this.placement = placement;
        this.handovers = handovers;
        this.offers = offers;
    }

    void release(Release release, Entry entry) throws Refusal {
        JobState job = cluster.jobs.requireGrant(release.getJob(), release.getToken());
        cluster.sessions.requireOwn(job.getSession(), release.getNode(), release.getProcess());
        boolean passed = !release.getPassedTo().isEmpty();
        if (passed
                && (job.getIntent().getToken() == 0
                        || !job.getIntent().getTarget().equals(release.getPassedTo()))) {
            throw Refusal.conflict("the job cannot have been passed to that node");
        }
        String reason = Reasons.clean(release.getReason());
        String failing = Reasons.backsOff(reason) ? reason : job.getIntent().getReason();
        if (job.getName().equals(Jobs.DEFAULT) && Reasons.backsOff(failing)) {
            backOff(cluster.leaderOf(job), failing);
        }
        // With no hand-over there was no drain to overrun, so the whole session's lease has run out.
        if (reason.equals(Reasons.FAILOVER)
                && !job.hasIntent()
                && !cluster.leaderOf(job).isEmpty()) {
            cluster.backOffFromNamedJobs(job.getHolder());
        }
        carry(job, job.getHolder(), -1, job.hasIntent() ? job.getIntent().getReason() : reason);
        // A target whose session has expired since the pass may have led, and got further than the mark says.
        boolean lapsed = passed && reservedFor(job).isEmpty();
        JobState.Builder freed =
                freed(job, lapsed ? Reasons.FAILOVER : reason).setEndDetail(Limits.clip(release.getDetail()));
        cluster.jobs.put(release.hasMark() ? freed.setMark(release.getMark()) : freed);
        if (!release.getUnavailable().isEmpty()) {
            offers.markUnavailable(job.getName(), job.getHolder(), release.getUnavailable());
        }
        if (passed) {
            completePass(entry);
        }
    }

    void expire(Expire expire, Entry entry) throws Refusal {
        Optional<SessionState> ending = cluster.sessions.find(expire.getSession());
        cluster.sessions.expire(expire);
        ending.filter(session -> !session.getDropped() && !session.getStandby()).ifPresent(session -> {
            backOff(session.getNode(), Reasons.FAILOVER);
            cluster.backOffFromNamedJobs(session.getNode());
        });
        for (JobState job : cluster.jobs.all().values()) {
            if (job.getSession() == expire.getSession()) {
                carry(job, job.getHolder(), -1, Reasons.FAILOVER);
                cluster.jobs.put(freed(job, Reasons.FAILOVER));
                if (job.getIntent().getToken() != 0) {
                    completePass(entry);
                }
            }
        }
    }

    void annotate(Annotate note) throws Refusal {
        JobState job = cluster.jobs.requireGrant(note.getJob(), note.getToken());
        cluster.sessions.requireOwn(job.getSession(), note.getNode(), note.getProcess());
        if (note.getSerial() <= job.getAnnotations()) {
            throw Refusal.conflict("the note is a repeat, or was overtaken");
        }
        JobState.Builder noted = job.toBuilder().setAnnotations(note.getSerial());
        if (note.hasMark()) {
            noted.setMark(note.getMark());
        }
        if (job.hasIntent()) {
            noted.getIntentBuilder().setAwaitsRun(note.getAwaitsRun());
        }
        cluster.jobs.put(noted);
        if (note.hasGap() && job.getName().equals(Jobs.DEFAULT)) {
            cluster.history.fillGap(note.getGap());
        }
    }

    /** Grants every job that nobody holds and somebody can take, all under one token. */
    void place(Entry entry) {
        // A session that has just released its last job is no longer being extended, and might expire at once.
        cluster.sessions.closeUnless(cluster.jobs::uses);
        long token = 0;
        List<HistoryRecord.Builder> batch = new ArrayList<>();
        for (Assignment next : placement.successors(entry.getUnreachableList())) {
            JobState job = next.job();
            String winner = next.target().id();
            if (token == 0) {
                token = cluster.nextToken(entry);
            }
            HistoryRecord.Builder record = cluster.dated(recordOfEnding(job).setToken(token), entry.getWallMillis());
            if (job.getName().equals(Jobs.DEFAULT)) {
                beginTurn(job, winner, record);
            } else {
                batch.add(record.setTo(winner));
            }
            grant(job, winner, cluster.sessionOf(next.target()), record);
        }
        cluster.history.addInBatches(batch);
    }

    /** Ends every grant without its holder. That is safe only in a new cluster, which the old members do not belong to. */
    void endAll(String reason) {
        cluster.jobs
                .all()
                .values()
                .forEach(job -> cluster.jobs.put(freed(job, reason).clearIntent()));
    }

    /** The target may be leading already, so it gets the job however unfit it has become. */
    private void completePass(Entry entry) {
        JobState job = cluster.jobs.defaultJob();
        reservedFor(job).ifPresent(target -> {
            HistoryRecord.Builder record =
                    cluster.dated(recordOfEnding(job).setToken(job.getIntent().getToken()), entry.getWallMillis());
            if (target.getDropped()) {
                cluster.history.beginTurn(record);
            } else {
                beginTurn(job, target.getNode(), record);
            }
            grant(job, target.getNode(), target.getId(), record);
        });
    }

    private Optional<SessionState> reservedFor(JobState job) {
        return cluster.sessions.find(job.getIntent().getTargetSession());
    }

    private static JobState.Builder freed(JobState job, String reason) {
        return job.toBuilder()
                .clearSession()
                .clearAnnotations()
                .setEndReason(reason)
                .clearEndDetail();
    }

    private void grant(JobState job, String winner, long session, HistoryRecord.Builder record) {
        Move move = Move.newBuilder()
                .setFrom(job.getHolder())
                .setReason(record.getReason())
                .setExplanation(record.getExplanation())
                .setTimeMillis(record.getTimeMillis())
                .setAtMillis(cluster.nowMillis())
                .setLapsedTurnMillis(lapsedTurnMillis(job))
                .build();
        lastMove = move.equals(lastMove) ? lastMove : move;
        carry(job, winner, 1, record.getReason());
        cluster.jobs.put(job.toBuilder()
                .setSession(session)
                .setHolder(winner)
                .setToken(record.getToken())
                .clearEndReason()
                .clearEndDetail()
                .clearIntent()
                .clearAdvice()
                .setLastMove(lastMove));
    }

    private static long lapsedTurnMillis(JobState ended) {
        if (!ended.getEndReason().equals(Reasons.FAILOVER)) {
            return 0;
        }
        Move began = ended.getLastMove();
        return began.getLapsedTurnMillis() > 0 ? began.getLapsedTurnMillis() : began.getTimeMillis();
    }

    private void carry(JobState job, String node, int sign, String reason) {
        if (!job.getName().equals(Jobs.DEFAULT)) {
            cluster.balancer.carry(job, node, sign, reason, cluster.jobs.heldBy(node));
        }
    }

    private HistoryRecord.Builder recordOfEnding(JobState job) {
        if (job.hasIntent()) {
            boolean inTime = !job.getEndReason().equals(Reasons.FAILOVER);
            return handovers.recordOf(job).setOutcome(inTime ? MoveOutcomes.COMPLETED : MoveOutcomes.EXPIRED);
        }
        String first = job.getName().equals(Jobs.DEFAULT) ? Reasons.FOUNDED : Reasons.OFFERED;
        String reason = job.getEndReason().isEmpty() ? first : job.getEndReason();
        return handovers
                .draftOf(job, reason, Reasons.explain(reason, job.getHolder(), job.getEndDetail()))
                .setOutcome(MoveOutcomes.COMPLETED);
    }

    /** Tells the history and the policy that the default job has a new leader. */
    private void beginTurn(JobState job, String winner, HistoryRecord.Builder record) {
        boolean asMeant = record.hasTo() ? record.getTo().equals(winner) : !winner.equals(job.getHolder());
        Succession.Cause cause = asMeant ? causeOf(record.getReason()) : Succession.Cause.NECESSITY;
        long holdMillis = cause == Succession.Cause.OPERATOR
                ? cluster.settings.inForce().get(PolicySettings.OPERATOR_HOLD).toMillis()
                : 0;
        cluster.history.beginTurn(record.setTo(winner));
        cluster.judge.turnBegan(new Succession(job.getHolder(), winner, cause), cluster.nowMillis() + holdMillis);
    }

    private void backOff(String node, String reason) {
        cluster.backOff(
                node, reason.equals(Reasons.FAILOVER) ? "its lease ran out" : "its last turn ended with " + reason);
    }

    private static Succession.Cause causeOf(String reason) {
        return switch (reason) {
            case Reasons.LOAD -> Succession.Cause.VERDICT;
            case Reasons.OPERATOR -> Succession.Cause.OPERATOR;
            default -> Succession.Cause.NECESSITY;
        };
    }
}
