package io.evenkeel.state;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.GrantState;
import io.evenkeel.proto.internal.Intent;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Renew;
import io.evenkeel.proto.internal.StateSnapshot;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The replicated state machine. Replicas that apply the same entries hold the same state, bit for bit, whether or not
 * they went through a snapshot on the way. One thread owns it; the others read its {@link #view}.
 */
public final class ClusterState {
    static final String INTERNAL_ERROR = "internal error: ";

    private static final Outcome ACCEPTED = Outcome.getDefaultInstance();
    private static final int DIGEST_BYTES = 16;

    private final Cluster cluster;
    private final Turns turns;
    private final boolean digesting;
    private String digest;

    /** Null once anything has changed but the grant's stamp, serial, grace or nominee. */
    private @Nullable ClusterView view;

    public ClusterState() {
        this(StateSnapshot.getDefaultInstance(), true);
    }

    private ClusterState(StateSnapshot saved, boolean digesting) {
        this.cluster = new Cluster(saved.getState(), saved.getHistoryList());
        this.turns = new Turns(cluster);
        this.digesting = digesting;
        this.digest = saved.getDigest();
    }

    /** A state machine with no replicas to compare with, which saves itself the work of a digest. */
    public static ClusterState withoutDigest() {
        return new ClusterState(StateSnapshot.getDefaultInstance(), false);
    }

    public static ClusterState restore(byte[] snapshot) throws SnapshotException {
        StateSnapshot saved = SnapshotFormat.read(snapshot);
        try {
            return new ClusterState(saved, true);
        } catch (IllegalArgumentException e) {
            throw SnapshotException.damaged(Limits.clip(String.valueOf(e.getMessage())), e);
        }
    }

    /** Applies an entry's commands in order, and returns what became of each. Nothing in an entry makes it throw. */
    public List<Outcome> apply(long index, Entry entry) {
        long cycleBefore = cluster.cycle();
        List<Outcome> outcomes = new ArrayList<>(entry.getCommandsCount());
        for (Command command : entry.getCommandsList()) {
            outcomes.add(attempt(index, command, entry.getWallMillis()));
        }
        if (digesting && cluster.cycle() != cycleBefore) {
            digest = HexFormat.of().formatHex(Canonical.hash(new byte[0], cluster.save()), 0, DIGEST_BYTES);
        }
        return outcomes;
    }

    public ClusterView view() {
        GrantState grant = cluster.grants.state();
        if (view == null) {
            view = freshView();
        } else if (!view.grant().equals(grant)) {
            view = view.withGrant(grant);
        }
        return view;
    }

    /** The hand-over under way, without the cost of a view. */
    public Optional<Intent> intent() {
        return cluster.handovers.intent();
    }

    /** Why the hand-over under way was begun; empty if there is none. */
    public String intentExplanation() {
        return cluster.handovers.explanation();
    }

    public byte[] snapshot() {
        return SnapshotFormat.write(StateSnapshot.newBuilder()
                .setState(cluster.save())
                .addAllHistory(cluster.history.records())
                .setDigest(digest)
                .build());
    }

    /**
     * Makes this the state of a new cluster whose only member is the survivor. Settings, mode and history are kept, and
     * the grant is released with a token above any that the old members can reach.
     *
     * @throws IllegalArgumentException if the survivor's id or address is malformed
     */
    public void recover(Peer survivor, long wallMillis) {
        try {
            cluster.setMembers(List.of(survivor));
        } catch (Refusal refusal) {
            throw new IllegalArgumentException(refusal.getMessage(), refusal);
        }
        cluster.handovers.end();
        cluster.grants.recover(wallMillis);
        view = null;
    }

    private Outcome attempt(long index, Command command, long wallMillis) {
        try {
            execute(index, command, wallMillis);
            if (!command.hasRenew() && !command.hasNominate()) {
                view = null;
            }
            return ACCEPTED;
        } catch (Refusal refusal) {
            return refusal.outcome();
        } catch (RuntimeException bug) {
            // Every replica would meet it at the same entry, on every restart: going on is the lesser harm.
            view = null;
            return Refusal.invalid(INTERNAL_ERROR + bug).outcome();
        }
    }

    private void execute(long index, Command command, long wallMillis) throws Refusal {
        switch (command.getKindCase()) {
            case GRANT -> turns.grant(index, command.getGrant(), wallMillis);
            case RENEW -> renew(index, command.getRenew());
            case RELEASE -> turns.release(command.getRelease());
            case NOMINATE -> {
                cluster.members.require(command.getNominate().getNode());
                cluster.grants.nominate(command.getNominate());
            }
            case INTEND -> turns.intend(command.getIntend());
            case ABORT -> turns.abort(command.getAbort(), wallMillis);
            case CYCLE -> {
                cluster.takeCycle(command.getCycle(), wallMillis);
                turns.actOnVerdict(wallMillis);
            }
            case SET_MEMBERS -> cluster.setMembers(command.getSetMembers().getMembersList());
            case DECLARE -> cluster.declare(command.getDeclare());
            case SET_MODE -> cluster.judge.setMode(command.getSetMode().getAdvise());
            case SET_SETTINGS -> cluster.setSettings(command.getSetSettings().getSettingsMap());
            case RAISE_TOKENS ->
                cluster.grants.raiseTokens(command.getRaiseTokens().getFloor());
            case KIND_NOT_SET -> throw Refusal.invalid("the command is empty, or from a newer release");
        }
    }

    private void renew(long index, Renew renew) throws Refusal {
        cluster.grants.renew(index, renew);
        if (renew.hasGapMicros() && cluster.history.fillGap(renew.getGapMicros())) {
            view = null;
        }
    }

    private ClusterView freshView() {
        List<String> ranking = Ranking.of(cluster);
        return new ClusterView(
                cluster.grants.state(),
                intent().orElse(null),
                cluster.handovers.begun(),
                cluster.cycle(),
                cluster.members.all().stream()
                        .map(member -> new ClusterView.Member(
                                member.peer(), member.declared().orElse(null)))
                        .toList(),
                ranking,
                cluster.settings.inForce(),
                StatusReport.of(cluster, ranking, digest),
                cluster.history.records());
    }
}
