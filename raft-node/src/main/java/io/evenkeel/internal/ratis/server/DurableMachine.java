package io.evenkeel.internal.ratis.server;

import io.evenkeel.internal.ratis.files.Durability;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;

/** A state machine's callbacks are the only places where Ratis lets us in between its writes. These make them durable. */
abstract class DurableMachine extends BaseStateMachine {
    private interface Sync {
        void run() throws IOException;
    }

    final Durability durability;

    /** The thread that could not sync a received snapshot. No other may see that snapshot, and purge the log for it. */
    private volatile @Nullable Thread failedLoader;

    DurableMachine(Durability durability) {
        this.durability = durability;
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage storage) throws IOException {
        super.initialize(server, group, storage);
        durability.open(storage);
    }

    /** Called on the log's thread, just before it syncs the open segment. */
    @Override
    public CompletableFuture<Void> flush(long index) {
        try {
            durability.syncSegments();
            return CompletableFuture.completedFuture(null);
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public CompletableFuture<Void> truncate(long index) {
        durability.truncating(index);
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public void notifyConfigurationChanged(long term, long index, RaftConfigurationProto configuration) {
        try {
            durability.syncConfiguration(index);
        } catch (IOException e) {
            stop("cannot write its members: " + e.getMessage(), e);
        }
    }

    /** Ratis installs a snapshot only into a machine that says it is paused, and closes the node otherwise. */
    @Override
    public void pause() {
        unchecked(durability::syncReceivedSnapshot);
        if (getLifeCycle().compareAndTransition(LifeCycle.State.RUNNING, LifeCycle.State.PAUSING)) {
            getLifeCycle().transition(LifeCycle.State.PAUSED);
        }
    }

    /** Ratis asks this between renaming a received snapshot into place and purging the log. */
    @Override
    public @Nullable SnapshotInfo getLatestSnapshot() {
        if (getLifeCycleState() == LifeCycle.State.PAUSED
                || (failedLoader != null && !Thread.currentThread().equals(failedLoader))) {
            unchecked(durability::syncInstalledSnapshot);
        }
        return super.getLatestSnapshot();
    }

    @Override
    public final void reinitialize() throws IOException {
        boolean received = getLifeCycleState() == LifeCycle.State.PAUSED;
        if (received) {
            try {
                durability.syncInstalledSnapshot();
            } catch (IOException e) {
                failedLoader = Thread.currentThread();
                stop("cannot write a snapshot: " + e.getMessage(), e);
            }
        }
        getLifeCycle().transition(LifeCycle.State.STARTING);
        try {
            // Even after a failure, or Ratis would wait for ever for the entries that the snapshot replaces.
            loadSnapshot();
        } catch (IOException e) {
            if (!received) {
                throw e;
            }
            stop("cannot load a snapshot: " + e.getMessage(), e);
        }
        getLifeCycle().transition(LifeCycle.State.RUNNING);
    }

    /** Takes on the state of the newest snapshot, if there is one. */
    abstract void loadSnapshot() throws IOException;

    /**
     * Applies nothing more, and has the node close. Throwing to the thread that applies entries would do the same, but if
     * a close is under way already, that thread then spins for ever and the close waits for it.
     */
    abstract void stop(String why, Exception cause);

    private static void unchecked(Sync sync) {
        try {
            sync.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
