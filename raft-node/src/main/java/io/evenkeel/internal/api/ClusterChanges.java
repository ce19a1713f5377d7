package io.evenkeel.internal.api;

import io.evenkeel.internal.config.NodeSettings;
import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.protocol.membership.MemberChanges;
import io.evenkeel.internal.status.LocalView;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Done;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Remove;
import io.evenkeel.proto.internal.Revision;
import io.evenkeel.proto.internal.SetDrained;
import io.evenkeel.proto.internal.SetMode;
import io.evenkeel.proto.internal.SetSettings;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.DrainResult;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.proto.v1.VersionStatus;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.Reasons;
import io.evenkeel.state.members.FormerMembers;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.SettingException;
import io.evenkeel.state.settings.Settings;
import io.grpc.Status;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** An operator's changes, each carried through to its result. Every method blocks, and fails with a gRPC status. */
public final class ClusterChanges {
    /** The way to the Raft leader. */
    public interface Log {
        CompletableFuture<Outcomes> propose(Command command);

        CompletableFuture<Done> checkRemoval(String id);
    }

    private final LocalView view;
    private final Log log;
    private final Predicate<String> isCalled;
    private final Timing timing;

    /** @param isCalled whether the cluster still calls a node of that id */
    public ClusterChanges(LocalView view, Log log, Predicate<String> isCalled, Timing timing) {
        this.view = view;
        this.log = log;
        this.isCalled = isCalled;
        this.timing = timing;
    }

    /** The longest that a change can usefully take. */
    long patienceNanos() {
        return timing.closeNanos() + Duration.ofSeconds(30).toNanos();
    }

    ClusterStatus setMode(String mode, long deadline) throws InterruptedException {
        String wanted = mode.strip().toLowerCase(Locale.ROOT);
        if (!List.of("auto", "advise").contains(wanted)) {
            throw Replies.refusal(Status.INVALID_ARGUMENT, "mode: '" + Limits.clip(mode) + "' is not auto or advise");
        }
        revise(
                revision -> Command.newBuilder()
                        .setSetMode(SetMode.newBuilder()
                                .setAdvise(wanted.equals("advise"))
                                .setRevision(revision)),
                deadline);
        return statusOnce(cluster -> cluster.status().getMode().equals(wanted));
    }

    ClusterStatus setSettings(Map<String, String> changes, long deadline) throws InterruptedException {
        Map<String, String> checked = check(changes);
        revise(
                revision -> Command.newBuilder()
                        .setSetSettings(
                                SetSettings.newBuilder().putAllSettings(checked).setRevision(revision)),
                deadline);
        return statusOnce(cluster -> cluster.settings().effective().entrySet().containsAll(checked.entrySet()));
    }

    private Map<String, String> check(Map<String, String> changes) {
        if (changes.isEmpty()) {
            throw Replies.refusal(Status.INVALID_ARGUMENT, "no setting was given");
        }
        try {
            Map<String, String> checked =
                    Settings.defaults(NodeSettings.ALL).with(changes).given();
            for (String key : checked.keySet()) {
                if (!key.startsWith("policy.")) {
                    throw new SettingException(key, "is each node's own; change it in the node's configuration");
                }
                if (!view.cluster().settings().declares(key)) {
                    throw new SettingException(key, "needs a newer cluster version; see `evenkeel cluster-version`");
                }
            }
            PolicySettings.check(view.cluster().settings().with(checked));
            return checked;
        } catch (SettingException e) {
            throw Replies.refusal(Status.INVALID_ARGUMENT, String.valueOf(e.getMessage()));
        }
    }

    ClusterStatus raiseVersion(long deadline) throws InterruptedException {
        awaitTouch(deadline);
        ClusterView before = view.cluster();
        VersionStatus version = before.status().getVersion();
        if (version.getSupported() > version.getInForce()) {
            Outcome outcome = commit(before.raiseVersion(), deadline);
            if (outcome.getCode() != Outcome.Code.ACCEPTED) {
                throw Replies.refusal(Status.ABORTED, outcome.getMessage() + "; check the status, and try again");
            }
        } else if (version.getHeldBackByCount() > 0) {
            throw Replies.refusal(
                    Status.FAILED_PRECONDITION,
                    "the cluster stays at version " + version.getInForce() + "; first upgrade or remove "
                            + String.join(", ", version.getHeldBackByList()));
        }
        return statusOnce(cluster -> cluster.version() >= version.getSupported());
    }

    HistoryRecord transfer(String job, String to, long deadline) throws InterruptedException {
        return handOver(job, to, Reasons.OPERATOR, deadline);
    }

    DrainResult drain(String id, long deadline) throws InterruptedException {
        awaitTouch(deadline);
        RequestedDrain drain = new RequestedDrain(view, timing, id);
        setDrained(id, true, deadline);
        return drain.awaitEnd(deadline);
    }

    ClusterStatus restore(String id, long deadline) throws InterruptedException {
        awaitTouch(deadline);
        return setDrained(id, false, deadline);
    }

    private ClusterStatus setDrained(String id, boolean drained, long deadline) throws InterruptedException {
        requireMember(id);
        revise(
                revision -> Command.newBuilder()
                        .setSetDrained(SetDrained.newBuilder()
                                .setNode(id)
                                .setDrained(drained)
                                .setRevision(revision)),
                deadline);
        return statusOnce(cluster -> cluster.status().getMembersList().stream()
                .anyMatch(member -> member.getId().equals(id) && member.getDrained() == drained));
    }

    private static ClusterStatus without(String id, ClusterStatus status) {
        List<MemberStatus> rest = status.getMembersList().stream()
                .filter(other -> !other.getId().equals(id))
                .toList();
        return status.toBuilder()
                .clearMembers()
                .addAllMembers(rest)
                .setFailuresTolerated(MemberChanges.failuresTolerated(rest))
                .build();
    }

    ClusterStatus remove(String id, long deadline) throws InterruptedException {
        awaitTouch(deadline);
        ClusterView before = view.cluster();
        Peer former =
                before.member(id).isPresent() ? null : formerMember(id, before).orElse(null);
        if (former != null) {
            commitRemoval(former, deadline);
            return statusOnce(cluster -> !isCalled.test(id));
        }
        requireMember(id);
        Peer member = before.member(id).orElseThrow().peer();
        // Asked first, so that a removal that will be refused does not move the leader.
        retrying(() -> log.checkRemoval(id), deadline);
        if (view.state().leader(Jobs.DEFAULT, System.nanoTime()).getLeader().equals(id)
                && before.ranking().size() > 1) {
            handOver(Jobs.DEFAULT, "", Reasons.REMOVED, deadline);
        }
        if (view.cluster().status().getMembersList().stream()
                .anyMatch(each -> each.getId().equals(id) && each.getNamedJobs() > 0)) {
            // Once it is removed it can release nothing, and its jobs would wait for its lease to run out.
            drain(id, deadline);
            requireNoRunOn(id);
        }

        commitRemoval(member, deadline);
        if (id.equals(view.state().id())) {
            // This node hears nothing more from the cluster.
            return without(id, view.status());
        }
        if (!view.await(
                cluster -> cluster.member(id)
                        .filter(left -> Peers.same(left.peer(), member))
                        .isEmpty(),
                deadline)) {
            throw Replies.refusal(
                    Status.DEADLINE_EXCEEDED, id + " will be removed once a majority of the others is up");
        }
        return view.status();
    }

    private void requireNoRunOn(String id) {
        for (JobState job : view.cluster().jobs().values()) {
            if (job.getHolder().equals(id) && job.getIntent().getAwaitsRun()) {
                throw Replies.refusal(
                        Status.FAILED_PRECONDITION,
                        id + " is drained, but not removed. " + RequestedHandover.underWay(job));
            }
        }
    }

    /** One that left or was dropped, and could come back. */
    private Optional<Peer> formerMember(String id, ClusterView cluster) {
        return FormerMembers.last(id, cluster.formerMembers())
                .or(() -> Optional.of(id)
                        .filter(isCalled)
                        .map(called -> Peer.newBuilder().setId(called).build()));
    }

    private void commitRemoval(Peer peer, long deadline) throws InterruptedException {
        Outcome outcome =
                commit(Command.newBuilder().setRemove(Remove.newBuilder().setPeer(peer)), deadline);
        if (outcome.getCode() != Outcome.Code.ACCEPTED) {
            throw Replies.refusal(Status.ABORTED, outcome.getMessage() + "; check the members, and try again");
        }
    }

    private HistoryRecord handOver(String job, String to, String reason, long deadline) throws InterruptedException {
        awaitTouch(deadline);
        if (!to.isEmpty()) {
            requireMember(to);
        }
        RequestedHandover handover = new RequestedHandover(view, timing, job, to, reason);
        handover.requireBegun(commit(handover.command(), deadline));
        return handover.awaitEnd(deadline);
    }

    private void requireMember(String id) {
        if (view.cluster().member(id).isEmpty()) {
            String ids = String.join(", ", view.cluster().memberIds());
            throw Replies.refusal(Status.NOT_FOUND, Limits.clip(id) + " is not a member; the members are " + ids);
        }
    }

    private void awaitTouch(long deadline) throws InterruptedException {
        if (!view.await(cluster -> view.state().isInTouch(System.nanoTime()), earlier(deadline, soon()))) {
            throw Replies.refusal(
                    Status.UNAVAILABLE, view.state().id() + " " + view.status().getProblem());
        }
        // A change must not be aimed at the turn before this node's own.
        view.await(cluster -> !view.state().isAheadOfLog(), earlier(deadline, soon()));
    }

    private ClusterStatus statusOnce(Predicate<ClusterView> showsTheChange) throws InterruptedException {
        view.await(showsTheChange, soon());
        return view.status();
    }

    private Outcome commit(Command.Builder command, long deadline) throws InterruptedException {
        Command built = command.build();
        return retrying(() -> log.propose(built), deadline).getOutcomes(0);
    }

    /** Each try names the revision that it follows, so one that arrives late cannot undo a newer change. */
    private void revise(Function<Revision, Command.Builder> change, long deadline) throws InterruptedException {
        awaitTouch(deadline);
        while (true) {
            long number = view.cluster().revision().getNumber() + 1;
            Revision revision = Revision.newBuilder()
                    .setNumber(number)
                    .setRequest(ThreadLocalRandom.current().nextLong())
                    .build();
            Command command = change.apply(revision).build();
            AtomicInteger tries = new AtomicInteger();
            Outcome outcome = retrying(
                            () -> {
                                tries.incrementAndGet();
                                return log.propose(command);
                            },
                            deadline)
                    .getOutcomes(0);
            if (outcome.getCode() == Outcome.Code.ACCEPTED) {
                return;
            }
            if (outcome.getCode() != Outcome.Code.CONFLICT) {
                throw Replies.refusal(Status.INVALID_ARGUMENT, outcome.getMessage());
            }
            // After an unanswered try, this change may be the one that the other has followed.
            if (tries.get() > 1
                    || !view.await(cluster -> cluster.revision().getNumber() >= number, earlier(deadline, soon()))) {
                throw Replies.refusal(
                        Status.ABORTED, "another change was made meanwhile; check the result, and try again");
            }
        }
    }

    /** Rides out an election or another change of members. Repeating a request does no harm. */
    private <T> T retrying(Supplier<CompletableFuture<T>> request, long deadline) throws InterruptedException {
        long giveUp = earlier(deadline, System.nanoTime() + 2 * timing.silenceNanos());
        while (true) {
            try {
                return request.get().get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException e) {
                throw Replies.refusal(Status.DEADLINE_EXCEEDED, "not committed in time; it may still take effect");
            } catch (ExecutionException e) {
                Status status = Replies.statusOf(e);
                boolean passing = status.getCode() == Status.Code.UNAVAILABLE
                        || status.getCode() == Status.Code.DEADLINE_EXCEEDED;
                if (!passing) {
                    throw status.asRuntimeException();
                }
                if (System.nanoTime() - giveUp >= 0) {
                    throw Replies.refusal(
                            Status.UNAVAILABLE,
                            "no majority confirmed the change, which may still take effect: "
                                    + status.getDescription());
                }
            }
            TimeUnit.NANOSECONDS.sleep(timing.heartbeatNanos() / 4);
        }
    }

    private long soon() {
        return System.nanoTime() + timing.silenceNanos();
    }

    private static long earlier(long nanos, long otherNanos) {
        return nanos - otherNanos < 0 ? nanos : otherNanos;
    }
}
