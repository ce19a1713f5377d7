package io.evenkeel.state;

import io.evenkeel.proto.internal.Candidate;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.FormerMember;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.internal.RaiseVersion;
import io.evenkeel.proto.internal.Revision;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.proto.internal.TokensState;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.JobStatus;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.members.Member;
import io.evenkeel.state.members.Roster;
import io.evenkeel.state.placement.Lookahead;
import io.evenkeel.state.settings.Settings;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable copy of the replicated state, safe to read from any thread.
 *
 * @param index of the last entry applied
 * @param rounds how many entries have ended a round
 * @param cycleAgeMillis how long the last cycle had waited for its entry
 * @param members in id order
 * @param sessions in id order
 * @param lastSession the newest id so far; a session up to it that is not listed has ended
 * @param jobs the same object for as long as no job changes
 * @param handovers how many have been begun
 * @param wantedNodes the members that could take some job that nobody holds
 * @param ranking every member that may lead the default job, best first, the holder included; cold, silent, reluctant
 *     and backed-off ones come last
 * @param settings the replicated settings in force
 * @param revision of the last change by an operator
 * @param status the replicated part of the status, which takes a grant for a live lease
 * @param unseatedHolder how the default job's holder is shown by a node that knows of no live lease
 * @param history oldest first
 */
public record ClusterView(
        long index,
        long rounds,
        long cycle,
        long cycleAgeMillis,
        List<Member> members,
        List<FormerMember> formerMembers,
        Roster roster,
        List<SessionState> sessions,
        long lastSession,
        SortedMap<String, JobState> jobs,
        TokensState tokens,
        long handovers,
        Set<String> wantedNodes,
        List<String> ranking,
        Settings settings,
        Revision revision,
        Lookahead.Start lookahead,
        ClusterStatus status,
        @Nullable MemberStatus unseatedHolder,
        List<HistoryRecord> history) {

    /** A member, with no profile until it has declared one. The serials are those of its declared process. */
    public record Member(
            Peer peer,
            @Nullable Profile profile,
            long offerSerial,
            long sampleSerial,
            boolean drained,
            boolean eligible) {
        public String id() {
            return peer.getId();
        }

        /** 0 until it has declared itself. */
        public long process() {
            return profile == null ? 0 : profile.getProcess();
        }

        /** Empty if it advertises none. */
        public String appAddress() {
            return profile == null ? "" : profile.getAppAddress();
        }

        public boolean isReluctant() {
            return profile != null && !profile.getReluctant().isEmpty();
        }
    }

    public List<String> memberIds() {
        return members.stream().map(Member::id).toList();
    }

    public Optional<Member> member(String id) {
        for (Member member : members) {
            if (member.id().equals(id)) {
                return Optional.of(member);
            }
        }
        return Optional.empty();
    }

    public Optional<SessionState> session(long id) {
        for (SessionState session : sessions) {
            if (session.getId() == id) {
                return Optional.of(session);
            }
        }
        return Optional.empty();
    }

    /** The cluster version in force. */
    public int version() {
        return status.getVersion().getInForce();
    }

    /** Raises the version to the newest that these very processes all support. */
    public Command.Builder raiseVersion() {
        RaiseVersion.Builder raise =
                RaiseVersion.newBuilder().setVersion(status.getVersion().getSupported());
        members.forEach(member -> raise.putProcesses(member.id(), member.process()));
        return Command.newBuilder().setRaiseVersion(raise);
    }

    public JobState defaultJob() {
        return Objects.requireNonNull(jobs.get(Jobs.DEFAULT));
    }

    /** How many more names the cluster takes. An offer that would add more is refused whole. */
    public int roomForJobs() {
        return Limits.MAX_NAMED_JOBS + 1 - jobs.size();
    }

    /**
     * Made on demand, in a time that does not depend on the number of jobs. Like {@link #status}, it takes a grant for
     * a live lease. A name that is not among {@link #jobs} has no leader, and a reason that says so.
     */
    public JobStatus jobStatus(String name) {
        return JobReport.of(this, name);
    }

    /** Whether that node is a candidate for the job as things stand. */
    public boolean mayLead(String id, JobState job) {
        return member(id).filter(Member::eligible).isPresent()
                && Jobs.candidate(job, id)
                        .filter(candidate -> candidate.getUnavailable().isEmpty())
                        .isPresent();
    }

    /** The nodes that may lead the job, in id order, less any that holds it. */
    public Stream<String> possibleSuccessors(JobState job) {
        return job.getCandidatesList().stream()
                .map(Candidate::getNode)
                .filter(id -> !(Jobs.isHeld(job) && id.equals(job.getHolder())) && mayLead(id, job));
    }
}
