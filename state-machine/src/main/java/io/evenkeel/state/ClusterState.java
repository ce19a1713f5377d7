package io.evenkeel.state;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Cycle;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.HashedState;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.RaiseVersion;
import io.evenkeel.proto.internal.Renew;
import io.evenkeel.proto.internal.StateSnapshot;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.state.job.JobPacking;
import io.evenkeel.state.log.Digests;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.Reasons;
import io.evenkeel.state.log.Refusal;
import io.evenkeel.state.placement.Lookahead;
import io.evenkeel.state.placement.Placement;
import io.evenkeel.state.version.UnsupportedEntryException;
import io.evenkeel.state.version.Versions;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The replicated state machine. Replicas that apply the same entries hold the same state, bit for bit, whether or not
 * they went through a snapshot on the way. One thread owns it; the others read its {@link #view}.
 */
public final class ClusterState {
    static final String INTERNAL_ERROR = "internal error: ";

    private static final Outcome ACCEPTED = Outcome.getDefaultInstance();

    private final Cluster cluster;
    private final Placement placement;
    private final Offers offers;
    private final Handovers handovers;
    private final Grants grants;
    private final Rebalancing rebalancing;
    private final boolean replicated;
    private String digest;
    private @Nullable Consumer<ClusterStatus> cycleListener;
    private @Nullable ClusterView view;

    public ClusterState() {
        this(StateSnapshot.getDefaultInstance(), true);
    }

    private ClusterState(StateSnapshot saved, boolean replicated) {
        this.cluster = new Cluster(saved);
        this.placement =
                new Placement(cluster.members, cluster.jobs, cluster.balancer, cluster.costs, cluster::ranking);
        this.offers = new Offers(cluster);
        this.handovers = new Handovers(cluster, placement, saved.getState().getHandovers());
        this.grants = new Grants(cluster, placement, handovers, offers);
        this.rebalancing = new Rebalancing(cluster, placement, handovers);
        this.replicated = replicated;
        this.digest = saved.getDigest();
    }

    /** A state machine with no replicas to agree with: it trusts its entries, and works out no digest. */
    public static ClusterState withoutDigest() {
        ClusterState state = new ClusterState(StateSnapshot.getDefaultInstance(), false);
        state.cluster.takeUpVersion(Versions.CURRENT);
        return state;
    }

    public static ClusterState restore(byte[] snapshot) throws SnapshotException {
        StateSnapshot saved = SnapshotFormat.read(snapshot);
        try {
            return new ClusterState(saved, true);
        } catch (IllegalArgumentException e) {
            throw SnapshotException.damaged(Limits.clip(String.valueOf(e.getMessage())), e);
        }
    }

    /** An entry can hold many cycles. The listener is given the status as it stands after each. */
    public void onCycle(Consumer<ClusterStatus> listener) {
        cycleListener = listener;
    }

    /**
     * Applies an entry's commands in order, and returns what became of each.
     *
     * @throws UnsupportedEntryException after which this state must be neither used nor saved
     */
    public List<Outcome> apply(long index, Entry entry) {
        view = null;
        if (replicated) {
            requireUnderstood(index, entry);
        }
        cluster.beginEntry(index, entry.getEndsRound());
        List<Outcome> outcomes = new ArrayList<>(entry.getCommandsCount());
        for (Command command : entry.getCommandsList()) {
            long before = cluster.cycle();
            outcomes.add(attempt(command, entry));
            if (cluster.cycle() != before) {
                endCycle(entry.getCommandsList().subList(outcomes.size(), entry.getCommandsCount()));
            }
        }
        if (entry.getEndsRound()) {
            cluster.sessions.endStandby();
        }
        cluster.sessions.closeUnless(cluster.jobs::uses);
        return outcomes;
    }

    public ClusterView view() {
        if (view == null) {
            view = freshView();
        }
        return view;
    }

    /** The default job, without the cost of a view. */
    public JobState defaultJob() {
        return cluster.jobs.defaultJob();
    }

    /** Every job, without the cost of a view. */
    public SortedMap<String, JobState> jobs() {
        return cluster.jobs.all();
    }

    public byte[] snapshot() {
        return SnapshotFormat.write(JobPacking.pack(cluster.jobs.save())
                .setState(save())
                .addAllHistory(cluster.history.records())
                .setDigest(digest)
                .build());
    }

    /**
     * Makes this the state of a new cluster whose only member is the survivor. Settings, mode and history are kept, and
     * every job is freed, to be granted with a token above any that the old members can reach.
     *
     * @throws IllegalArgumentException if the survivor's id or address is malformed
     */
    public void recover(Peer survivor, long wallMillis) {
        cluster.formerMembers.forgetReplaced(cluster.members);
        try {
            setMembers(List.of(survivor));
        } catch (Refusal refusal) {
            throw new IllegalArgumentException(refusal.getMessage(), refusal);
        }
        cluster.members.all().forEach(member -> member.setDrained(false));
        grants.endAll(Reasons.RECOVERED);
        cluster.sessions.endStandby();

        cluster.sessions.closeUnless(cluster.jobs::uses);
        cluster.tokens.recover(wallMillis);
        cluster.beginEntry(0, false);
        view = null;
    }

    private void requireUnderstood(long index, Entry entry) {
        if (entry.getVersion() != 0) {
            requireSupported(index, entry.getVersion());
        }
        // The founders may have had a release that no longer runs this one's oldest version.
        if (entry.getVersion() > cluster.version.inForce()
                && cluster.members.all().isEmpty()) {
            cluster.takeUpVersion(entry.getVersion());
        }
        Optional<String> unknown = entry.getVersion() > cluster.version.inForce()
                ? Optional.of("it has version " + entry.getVersion() + ", to which the cluster never rose")
                : Versions.unknownIn(entry, cluster.version.inForce());
        if (unknown.isPresent()) {
            throw new UnsupportedEntryException(
                    index, unknown.get() + "; start this node with the release that the Raft leader has");
        }
    }

    private static void requireSupported(long index, int version) {
        Versions.refusal(version).ifPresent(why -> {
            throw new UnsupportedEntryException(index, why);
        });
    }

    private void raiseVersion(RaiseVersion raise) throws Refusal {
        if (cluster.version.allows(raise, cluster.members.all())) {
            requireSupported(cluster.index(), raise.getVersion());
            cluster.takeUpVersion(raise.getVersion());
        }
    }

    private Outcome attempt(Command command, Entry entry) {
        try {
            execute(command, entry);
            return ACCEPTED;
        } catch (Refusal refusal) {
            return refusal.outcome();
        } catch (UnsupportedEntryException e) {
            throw e;
        } catch (RuntimeException bug) {
            // Every replica would meet it at the same entry, on every restart: going on is the lesser harm.
            return Refusal.invalid(INTERNAL_ERROR + bug).outcome();
        }
    }

    private void execute(Command command, Entry entry) throws Refusal {
        switch (command.getKindCase()) {
            case CYCLE -> takeCycle(command.getCycle(), entry);
            case SET_MEMBERS -> setMembers(command.getSetMembers().getMembersList());
            case REMOVE -> cluster.formerMembers.remove(command.getRemove().getPeer(), cluster.members);
            case DECLARE -> cluster.declare(command.getDeclare());
            case SET_MODE -> cluster.setMode(command.getSetMode());
            case SET_SETTINGS -> cluster.setSettings(command.getSetSettings());
            case SET_DRAINED -> cluster.setDrained(command.getSetDrained());
            case RENEW -> renew(command.getRenew(), entry);
            case EXPIRE -> grants.expire(command.getExpire(), entry);
            case STANDBY -> cluster.standBy(command.getStandby().getNode());
            case OFFER -> offers.offer(command.getOffer());
            case PLACE -> place(entry);
            case RELEASE -> grants.release(command.getRelease(), entry);
            case INTEND -> handovers.intend(command.getIntend(), entry);
            case ABORT -> handovers.abort(command.getAbort(), entry);
            case ANNOTATE -> grants.annotate(command.getAnnotate());
            case RAISE_TOKENS -> cluster.tokens.raise(command.getRaiseTokens().getFloor());
            case RAISE_VERSION -> raiseVersion(command.getRaiseVersion());
            case IMPORT -> throw Refusal.conflict("there is nothing left to import");
            case KIND_NOT_SET -> throw Refusal.invalid("the command is empty");
        }
    }

    private void renew(Renew renew, Entry entry) throws Refusal {
        cluster.sessions.renew(renew, cluster.members.roster(), cluster.index());
        handovers.reserveToken(entry);
    }

    private void takeCycle(Cycle cycle, Entry entry) throws Refusal {
        cluster.takeCycle(cycle, entry.getWallMillis());
        // An older cycle was held up, by an election or a stalled disk. The overload may be over.
        boolean fresh = cycle.getAgeMillis() <= cluster.rules().cycleMillis();
        handovers.actOnVerdict(fresh);
        if (fresh) {
            rebalancing.actOnCycle(entry.getUnreachableList());
        }
    }

    private void place(Entry entry) {
        grants.place(entry);
        rebalancing.emptyDrainedNodes(entry.getUnreachableList());
    }

    /** A digest is costly, and with no listener only that of the entry's last cycle is ever seen. */
    private void endCycle(List<Command> rest) {
        boolean last = rest.stream().noneMatch(later -> later.getCycle().getNumber() == cluster.cycle() + 1);
        if (replicated && (last || cycleListener != null)) {
            digest = HexFormat.of().formatHex(Digests.hash(new byte[0], save()));
        }
        if (cycleListener != null) {
            cycleListener.accept(StatusReport.of(cluster, cluster.ranking().ids(), digest));
        }
    }

    private void setMembers(List<Peer> peers) throws Refusal {
        cluster.setMembers(peers).forEach(offers::memberLeft);
    }

    private HashedState save() {
        return cluster.save().setHandovers(handovers.save()).build();
    }

    private ClusterView freshView() {
        List<String> ranking = cluster.ranking().ids();
        return new ClusterView(
                cluster.index(),
                cluster.rounds(),
                cluster.cycle(),
                cluster.cycleAgeMillis(),
                cluster.members.all().stream()
                        .map(member -> new ClusterView.Member(
                                member.peer(),
                                member.declared().orElse(null),
                                member.offerSerial(),
                                member.sampleSerial(),
                                member.isDrained(),
                                member.isEligible()))
                        .toList(),
                cluster.formerMembers.save(),
                cluster.members.roster(),
                cluster.sessions.all(),
                cluster.sessions.lastId(),
                cluster.jobs.all(),
                cluster.tokens.save(),
                handovers.begun(),
                placement.wantedNodes(),
                ranking,
                cluster.settings.inForce(),
                cluster.revision(),
                new Lookahead.Start(
                        cluster.settings.inForce(),
                        cluster.members.save(),
                        cluster.judge.save(),
                        cluster.balancer.save().build(),
                        cluster.jobs.all(),
                        cluster.shares(),
                        cluster.leader(),
                        cluster.cycle(),
                        cluster.nowMillis()),
                StatusReport.of(cluster, ranking, digest),
                StatusReport.unseatedHolder(cluster).orElse(null),
                cluster.history.records());
    }
}
