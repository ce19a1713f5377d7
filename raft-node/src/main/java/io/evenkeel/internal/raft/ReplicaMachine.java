package io.evenkeel.internal.raft;

import com.google.protobuf.InvalidProtocolBufferException;
import io.evenkeel.internal.core.Replica;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.state.ClusterState;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.LifeCycle;

/** Our state as Ratis's state machine. Entries are applied at once, on Ratis's one updater thread. */
final class ReplicaMachine extends BaseStateMachine {
    private final SimpleStateMachineStorage storage = new SimpleStateMachineStorage();

    private final ClientId ownClient;
    private final Arrivals arrivals;
    private final Transport transport;
    private final RaftEvents events;
    private ClusterState state = new ClusterState();
    private Replica replica = Replica.loaded(state.view(), System.nanoTime());
    private long backlogUntil;

    ReplicaMachine(ClientId ownClient, Arrivals arrivals, Transport transport, RaftEvents events) {

        this.ownClient = ownClient;
        this.arrivals = arrivals;
        this.transport = transport;
        this.events = events;
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage raftStorage) throws IOException {
        super.initialize(server, group, raftStorage);
        storage.init(raftStorage);
        reinitialize();
    }

    /** Ratis installs a snapshot only into a machine that says it is paused, and closes the node otherwise. */
    @Override
    public void pause() {
        if (getLifeCycle().compareAndTransition(LifeCycle.State.RUNNING, LifeCycle.State.PAUSING)) {
            getLifeCycle().transition(LifeCycle.State.PAUSED);
        }
    }

    @Override
    public void reinitialize() throws IOException {
        getLifeCycle().transition(LifeCycle.State.STARTING);
        SingleFileSnapshotInfo snapshot = storage.loadLatestSnapshot();
        if (snapshot != null) {
            state = Snapshots.read(snapshot.getFile().getPath());
            setLastAppliedTermIndex(snapshot.getTermIndex());
            replica = Replica.loaded(state.view(), System.nanoTime());
            events.applied(replica, false);
        }
        getLifeCycle().transition(LifeCycle.State.RUNNING);
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        LogEntryProto logged = transaction.getLogEntry();
        Entry entry = decode(logged);
        List<Outcome> outcomes = state.apply(logged.getIndex(), entry);
        updateLastAppliedTermIndex(logged.getTerm(), logged.getIndex());

        Optional<Arrivals.Arrival> arrival = arrivals.take(logged);
        backlogUntil = Math.max(
                backlogUntil, arrival.map(Arrivals.Arrival::leaderCommit).orElse(0L));
        boolean own = logged.getStateMachineLogEntry().getClientId().equals(ownClient.toByteString());
        boolean isNews = own || (arrival.isPresent() && logged.getIndex() >= backlogUntil - 1);
        replica =
                replica.after(state.view(), arrival.map(Arrivals.Arrival::nanos).orElseGet(System::nanoTime), isNews);
        events.applied(replica, isNews);
        transport
                .appenders()
                .filter(appender -> Audience.awaits(
                        RaftPeers.fromRatis(appender.getFollower().getPeer()).getId(), entry, replica.view()))
                .forEach(appender -> appender.announce(logged.getIndex()));
        byte[] reply = Outcomes.newBuilder().addAllOutcomes(outcomes).build().toByteArray();
        return CompletableFuture.completedFuture(Message.valueOf(ByteString.copyFrom(reply)));
    }

    /** Bytes that are no entry change nothing, on every replica alike. Throwing would stop them all. */
    static Entry decode(LogEntryProto logged) {
        try {
            return Entry.parseFrom(logged.getStateMachineLogEntry().getLogData().asReadOnlyByteBuffer());
        } catch (InvalidProtocolBufferException e) {
            return Entry.getDefaultInstance();
        }
    }

    @Override
    public long takeSnapshot() throws IOException {
        TermIndex last = getLastAppliedTermIndex();
        storage.updateLatestSnapshot(
                Snapshots.write(storage.getSnapshotFile(last.getTerm(), last.getIndex()), last, state));
        return last.getIndex();
    }

    @Override
    public SimpleStateMachineStorage getStateMachineStorage() {
        return storage;
    }

    @Override
    public void notifyLeaderChanged(RaftGroupMemberId member, RaftPeerId leader) {
        events.changed();
    }

    @Override
    public void notifyLeaderReady() {
        events.changed();
    }

    @Override
    public void notifyLogFailed(Throwable cause, LogEntryProto entry) {
        events.failed("cannot write its log: " + cause.getMessage(), cause);
    }
}
