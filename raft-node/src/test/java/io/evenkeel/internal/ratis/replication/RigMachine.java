package io.evenkeel.internal.ratis.replication;

import io.evenkeel.internal.ratis.files.Durability;
import io.evenkeel.internal.ratis.files.Snapshots;
import io.evenkeel.state.ClusterState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;

/** A state machine with no state, whose disk and whose closing a test can hold up. */
final class RigMachine extends BaseStateMachine {
    volatile CompletableFuture<Void> disk = CompletableFuture.completedFuture(null);
    volatile CompletableFuture<Void> closing = CompletableFuture.completedFuture(null);
    volatile boolean saysItIsPaused = true;
    volatile Consumer<Long> onApplied = index -> {};

    private final SimpleStateMachineStorage storage = new SimpleStateMachineStorage();
    private final @Nullable Durability durability;

    RigMachine(@Nullable Durability durability) {
        this.durability = durability;
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage raftStorage) throws IOException {
        super.initialize(server, group, raftStorage);
        storage.init(raftStorage);
        if (durability != null) {
            durability.open(raftStorage);
        }
        reinitialize();
    }

    @Override
    public void pause() {
        if (saysItIsPaused) {
            getLifeCycle().transition(LifeCycle.State.PAUSING);
            getLifeCycle().transition(LifeCycle.State.PAUSED);
        } else {
            super.pause();
        }
    }

    @Override
    public void reinitialize() {
        getLifeCycle().transition(LifeCycle.State.STARTING);
        SnapshotInfo snapshot = storage.loadLatestSnapshot();
        if (snapshot != null) {
            setLastAppliedTermIndex(snapshot.getTermIndex());
        }
        getLifeCycle().transition(LifeCycle.State.RUNNING);
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        onApplied.accept(transaction.getLogEntry().getIndex());
        return super.applyTransaction(transaction);
    }

    @Override
    public long takeSnapshot() throws IOException {
        TermIndex last = getLastAppliedTermIndex();
        Path file = storage.getSnapshotFile(last.getTerm(), last.getIndex()).toPath();
        storage.updateLatestSnapshot(Snapshots.write(file, last, new ClusterState()));
        return last.getIndex();
    }

    @Override
    public SimpleStateMachineStorage getStateMachineStorage() {
        return storage;
    }

    @Override
    public CompletableFuture<Void> flush(long index) {
        try {
            if (durability != null) {
                durability.syncSegments();
            }
            return disk;
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public CompletableFuture<Void> truncate(long index) {
        if (durability != null) {
            durability.truncating(index);
        }
        return super.truncate(index);
    }

    @Override
    public void close() {
        closing.join();
    }
}
