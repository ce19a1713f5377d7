package io.evenkeel.state;

import io.evenkeel.proto.internal.Abort;
import io.evenkeel.proto.internal.Candidate;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.HandoversState;
import io.evenkeel.proto.internal.Intend;
import io.evenkeel.proto.internal.Intent;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.MoveOutcomes;
import io.evenkeel.state.log.Reasons;
import io.evenkeel.state.log.Refusal;
import io.evenkeel.state.members.Member;
import io.evenkeel.state.placement.Assignment;
import io.evenkeel.state.placement.Placement;
import io.evenkeel.state.policy.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Planned moves, from the intent until the job is granted again or the move is given up. */
final class Handovers {
    private static final Set<String> NODE_LEAVES =
            Set.of(Reasons.SHUTDOWN, Reasons.REMOVED, Reasons.STORAGE_FAILED, Reasons.INELIGIBLE);

    private final Cluster cluster;
    private final Placement placement;
    private long begun;
    private HistoryRecord draft;

    Handovers(Cluster cluster, Placement placement, HandoversState saved) {
        this.cluster = cluster;
        this.placement = placement;
        this.begun = saved.getBegun();
        this.draft = saved.getDraft();
    }

    long begun() {
        return begun;
    }

    void intend(Intend intend, Entry entry) throws Refusal {
        Optional<Member> named = intend.getTarget().isEmpty()
                ? Optional.empty()
                : Optional.of(cluster.members.require(intend.getTarget()));
        JobState job = cluster.jobs.requireGrant(intend.getJob(), intend.getToken());
        if (named.isPresent()) {
            requireFit(named.get(), job);
        }
        if (job.hasIntent()) {
            throw Refusal.conflict("a hand-over is already under way");
        }
        if (intend.getAfter() != job.getHandover()) {
            throw Refusal.conflict("another hand-over came first");
        }
        String reason = Reasons.clean(intend.getReason());
        String explanation = Reasons.explain(reason, job.getHolder(), intend.getDetail());
        List<JobState> leaving = named.isEmpty() ? leavingWith(job, reason) : List.of(job);
        List<Assignment> moves = named.map(target -> List.of(new Assignment(job, target)))
                .orElseGet(() -> placement.targets(leaving, entry.getUnreachableList()));
        if (moves.isEmpty() && reason.equals(Reasons.OPERATOR) && !job.getName().equals(Jobs.DEFAULT)) {
            throw Refusal.conflict("no other member that may lead it answers");
        }
        long number = ++begun;
        moves.forEach(move -> begin(move.job(), Optional.of(move.target()), number, reason, explanation));
        for (JobState left : leaving) {
            if (!cluster.jobs.find(left.getName()).orElseThrow().hasIntent()) {
                begin(left, Optional.empty(), number, reason, explanation);
            }
        }
    }

    /** Begins a batch of hand-overs, which share a number. */
    void begin(List<Assignment> moves, String reason, String explanation) {
        begun += moves.isEmpty() ? 0 : 1;
        moves.forEach(move -> begin(move.job(), Optional.of(move.target()), begun, reason, explanation));
    }

    /** Follows each renewal, which may show that the default job's target is ready. */
    void reserveToken(Entry entry) {
        JobState job = cluster.jobs.defaultJob();
        Intent intent = job.getIntent();
        boolean ready = cluster.sessions
                .find(intent.getTargetSession())
                .filter(target -> target.getHandoversSeen() >= intent.getNumber())
                .isPresent();
        if (ready && Jobs.isHeld(job) && intent.getToken() == 0) {
            cluster.jobs.put(job.toBuilder().setIntent(intent.toBuilder().setToken(cluster.nextToken(entry))));
        }
    }

    void abort(Abort abort, Entry entry) throws Refusal {
        JobState job = cluster.jobs
                .find(abort.getJob())
                .filter(found -> Jobs.isHeld(found) && found.hasIntent() && found.getHandover() == abort.getNumber())
                .orElseThrow(() -> Refusal.conflict("hand-over " + abort.getNumber() + " is not under way"));
        String why = Limits.clip(abort.getDetail());
        HistoryRecord.Builder record = recordOf(job).setOutcome(MoveOutcomes.ABORTED);
        record.setExplanation(Reasons.extend(
                record.getExplanation(), why.isEmpty() ? "; the hand-over failed" : "; the hand-over failed: " + why));
        cluster.dated(record.setToken(job.getToken()), entry.getWallMillis());
        cluster.jobs.put(job.toBuilder().clearIntent());
        if (job.getName().equals(Jobs.DEFAULT)) {
            cluster.history.add(record);
            cluster.backOff(record.getTo(), "a hand-over to it failed");
        } else {
            // A target that only cannot take this one job is as good as ever for the others.
            cluster.members
                    .find(record.getTo())
                    .filter(target -> Placement.canTake(target, job))
                    .ifPresent(target -> cluster.backOffFromNamedJobs(target.id()));
            cluster.history.addInBatches(List.of(record));
        }
    }

    /** Follows each cycle: a verdict to move begins a hand-over, or in advise mode goes on record. */
    void actOnVerdict(boolean fresh) {
        Verdict verdict = cluster.judge.verdict();
        JobState job = cluster.jobs.defaultJob();
        if (!verdict.moves() || job.hasIntent()) {
            return;
        }
        if (cluster.judge.advises()) {
            if (cluster.judge.noteAdvice(cluster.cycle())) {
                HistoryRecord.Builder advice = draftOf(job, Reasons.LOAD, verdict.explanation())
                        .setTo(verdict.target())
                        .setOutcome(MoveOutcomes.ADVISED)
                        .setToken(job.getToken());
                cluster.history.add(cluster.dated(advice, cluster.cycleWallMillis()));
            }
        } else if (fresh) {
            begin(job, cluster.members.find(verdict.target()), ++begun, Reasons.LOAD, verdict.explanation());
        }
    }

    /** The record of the job's hand-over, as far as it was known at the start. */
    HistoryRecord.Builder recordOf(JobState job) {
        return job.getName().equals(Jobs.DEFAULT) ? draft.toBuilder() : describe(job);
    }

    /** A record of a move of the job, with the figures as they stand if the policy judges that job. */
    HistoryRecord.Builder draftOf(JobState job, String reason, String explanation) {
        HistoryRecord.Builder record = job.getName().equals(Jobs.DEFAULT)
                ? Figures.record(cluster)
                : HistoryRecord.newBuilder().setJobCount(1).addJobs(job.getName());
        record.setReason(reason).setExplanation(explanation);
        return job.getHolder().isEmpty() ? record : record.setFrom(job.getHolder());
    }

    HandoversState save() {
        HandoversState.Builder saved = HandoversState.newBuilder().setBegun(begun);
        return (cluster.jobs.defaultJob().hasIntent() ? saved.setDraft(draft) : saved).build();
    }

    /** A node that is leaving gives up its named jobs one by one, but they are placed together, largest first. */
    private List<JobState> leavingWith(JobState job, String reason) {
        boolean nodeLeaves = NODE_LEAVES.contains(reason)
                && cluster.members
                        .find(job.getHolder())
                        .filter(holder -> !holder.profile().getIneligible().isEmpty())
                        .isPresent();
        return nodeLeaves && !job.getName().equals(Jobs.DEFAULT)
                ? cluster.jobs.namedOn(job.getHolder()).stream()
                        .filter(other -> other.getSession() == job.getSession() && !other.hasIntent())
                        .toList()
                : List.of(job);
    }

    /** The target's session is opened now, so that its lease can be running by the time that it is granted the job. */
    private void begin(JobState job, Optional<Member> target, long number, String reason, String explanation) {
        Intent.Builder intent =
                Intent.newBuilder().setNumber(number).setReason(reason).setExplanation(explanation);
        target.ifPresent(member -> intent.setTarget(member.id()).setTargetSession(cluster.sessionOf(member)));
        JobState.Builder moving = job.toBuilder().setIntent(intent).setHandover(number);
        if (job.getName().equals(Jobs.DEFAULT)) {
            draft = describe(moving.build()).build();
        }
        cluster.jobs.put(moving);
    }

    private HistoryRecord.Builder describe(JobState job) {
        Intent intent = job.getIntent();
        HistoryRecord.Builder record =
                draftOf(job, intent.getReason(), intent.getExplanation()).setHandover(intent.getNumber());
        return intent.getTarget().isEmpty() ? record : record.setTo(intent.getTarget());
    }

    private void requireFit(Member target, JobState job) throws Refusal {
        if (target.id().equals(cluster.leaderOf(job))) {
            throw Refusal.conflict(target.id() + " already leads");
        }
        if (target.isDrained()) {
            throw Refusal.conflict(target.id() + " is drained; restore it first");
        }
        if (target.profile().getNeverLead()) {
            throw Refusal.conflict(target.id() + " is set to never-lead");
        }
        String why = target.offerSerial() == 0
                ? "it has not finished joining"
                : target.profile().getIneligible();
        if (why.isEmpty()) {
            why = Jobs.candidate(job, target.id())
                    .map(Candidate::getUnavailable)
                    .orElse("it does not offer that job");
        }
        if (!why.isEmpty()) {
            throw Refusal.conflict(target.id() + " is not eligible to lead: " + why);
        }
    }
}
