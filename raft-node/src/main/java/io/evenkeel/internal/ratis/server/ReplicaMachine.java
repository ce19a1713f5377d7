package io.evenkeel.internal.ratis.server;

import io.evenkeel.internal.ratis.LogEntries;
import io.evenkeel.internal.ratis.files.AppliedMark;
import io.evenkeel.internal.ratis.files.Damage;
import io.evenkeel.internal.ratis.files.Durability;
import io.evenkeel.internal.ratis.files.Snapshots;
import io.evenkeel.internal.ratis.replication.Transport;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Outcomes;
import io.evenkeel.state.SnapshotException;
import io.evenkeel.state.format1.ImportingState;
import io.evenkeel.state.version.UnsupportedEntryException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/** Our state as Ratis's state machine. Entries are applied at once, on Ratis's one updater thread. */
final class ReplicaMachine extends DurableMachine {
    // Ratis counts only entries, and a thousand of the largest would be many megabytes.
    private static final long MAX_BYTES_PER_SNAPSHOT = 1 << 20;
    // Of the entries that an earlier process applied, the last few are enough to fill a chart or resume a watch.
    private static final long REPLAYED_ENTRIES_REPORTED = 32;

    private final SimpleStateMachineStorage storage = new SimpleStateMachineStorage();

    private final Transport transport;
    private final RaftEvents events;
    private final Runnable askForSnapshot;
    private @Nullable AppliedMark mark;
    private long bytesSinceSnapshot;
    private volatile ImportingState replica = new ImportingState();
    private volatile boolean awaitsImport;
    /** The state may hold part of an entry that could not be applied, or lack a snapshot that could not be loaded. */
    private volatile boolean stopped;

    ReplicaMachine(Transport transport, RaftEvents events, Durability durability, Runnable askForSnapshot) {
        super(durability);
        this.askForSnapshot = askForSnapshot;

        this.transport = transport;
        this.events = events;
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage raftStorage) throws IOException {
        super.initialize(server, group, raftStorage);
        storage.init(raftStorage);
        mark = new AppliedMark(raftStorage.getStorageDir().getRoot().toPath());
        events.appliedEarlier(mark.index());
        reinitialize();
    }

    @Override
    void loadSnapshot() throws IOException {
        SingleFileSnapshotInfo snapshot = storage.loadLatestSnapshot();
        if (snapshot != null) {
            try {
                replica = Snapshots.read(snapshot.getFile().getPath());
            } catch (Damage e) {
                throw new IOException(e.getMessage(), e);
            }
            setLastAppliedTermIndex(snapshot.getTermIndex());
            publish();
        }
    }

    @Override
    void stop(String why, Exception cause) {
        stopped = true;
        events.failed(why, cause);
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        if (stopped) {
            return CompletableFuture.failedFuture(new IllegalStateException("the replica has stopped"));
        }
        LogEntryProto logged = transaction.getLogEntry();

        try {
            boolean isOld = logged.getIndex() <= Objects.requireNonNull(mark).index() - REPLAYED_ENTRIES_REPORTED;
            return CompletableFuture.completedFuture(isOld ? replay(logged) : apply(logged));
        } catch (SnapshotException e) {
            stop("cannot import the state of format 1: " + e.getMessage(), e);
            return CompletableFuture.failedFuture(e);
        } catch (UnsupportedEntryException e) {
            stop(String.valueOf(e.getMessage()), e);
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Nobody waits for it, and a view of each such entry would only make a restart slower. */
    private Message replay(LogEntryProto logged) throws SnapshotException {
        replica.apply(logged.getIndex(), LogEntries.decode(logged));
        noteOnDisk(logged);
        updateLastAppliedTermIndex(logged.getTerm(), logged.getIndex());
        return Message.EMPTY;
    }

    private Message apply(LogEntryProto logged) throws SnapshotException {
        int version = replica.state().view().version();
        Entry entry = LogEntries.decode(logged);
        transport.appenders().forEach(appender -> appender.announce(logged.getIndex()));
        replica.state().onCycle(events::cycleEnded);
        long lastToken = replica.state().view().tokens().getLast();
        List<Outcome> outcomes = replica.apply(logged.getIndex(), entry);
        noteOnDisk(logged);
        // A token must not come twice, even if a power cut is followed by rot. Other members have the entry too, so
        // only a lone node must wait for that.
        boolean issued = replica.state().view().tokens().getLast() != lastToken;
        boolean alone = replica.state().view().members().size() <= 1;
        if (issued && alone) {
            syncMark(logged);
        }
        updateLastAppliedTermIndex(logged.getTerm(), logged.getIndex());
        if (replica.state().view().version() != version) {
            // An older release is then refused as it opens the directory, and a later one needs no older entry.
            askForSnapshot.run();
        }

        publish();
        if (issued && !alone) {
            syncMark(logged);
        }
        byte[] reply = Outcomes.newBuilder().addAllOutcomes(outcomes).build().toByteArray();
        return Message.valueOf(ByteString.copyFrom(reply));
    }

    /** The replica, for as long as the view that was last published is from before its import. */
    Optional<ImportingState> awaitingImport() {
        return awaitsImport ? Optional.of(replica) : Optional.empty();
    }

    private void publish() {
        events.applied(replica.state().view());
        boolean imported = awaitsImport && !replica.awaitsImport();
        awaitsImport = replica.awaitsImport();
        if (imported) {
            events.changed();
            askForSnapshot.run();
        }
    }

    private void syncMark(LogEntryProto applied) {
        try {
            Objects.requireNonNull(mark).sync();
        } catch (IOException e) {
            notifyLogFailed(e, applied);
        }
    }

    private void noteOnDisk(LogEntryProto applied) {
        try {
            Objects.requireNonNull(mark).raiseTo(applied.getIndex());
        } catch (IOException e) {
            notifyLogFailed(e, applied);
        }
        bytesSinceSnapshot += applied.getSerializedSize();
        if (bytesSinceSnapshot > MAX_BYTES_PER_SNAPSHOT) {
            bytesSinceSnapshot = 0;
            askForSnapshot.run();
        }
    }

    @Override
    public long takeSnapshot() throws IOException {
        if (stopped || replica.awaitsImport()) {
            return RaftLog.INVALID_LOG_INDEX;
        }
        // The purge that follows would drop the only record of members that could not be saved.
        durability.check();
        TermIndex last = getLastAppliedTermIndex();
        Path file = storage.getSnapshotFile(last.getTerm(), last.getIndex()).toPath();
        try {
            storage.updateLatestSnapshot(Snapshots.write(file, last, replica.state()));
        } catch (IOException e) {
            // Ratis would try again after every entry, while the log grows.
            events.failed("cannot write a snapshot: " + innermost(e).getMessage(), e);
            throw e;
        }
        bytesSinceSnapshot = 0;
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
        events.failed("cannot write its log: " + innermost(cause).getMessage(), cause);
    }

    private static Throwable innermost(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null ? failure : innermost(cause);
    }

    @Override
    public void close() throws IOException {
        if (mark != null) {
            mark.close();
        }
    }
}
