package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.version.Versions;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One data directory on its machine: what outlasts a process, and the conditions that a story or a fault may set. */
final class Machine {
    static final long WALL_EPOCH_MILLIS = 1_700_000_000_000L;

    final int slot;
    final String id;
    final Peer peer;

    Timing timing;
    boolean neverLead;
    long minToken;
    /** What it declares. Its replica is this release's all the same. */
    int newestVersion = Versions.CURRENT;

    long wallOffsetMillis = WALL_EPOCH_MILLIS;

    /** NaN if it cannot be measured. */
    double load = 20;

    /** How far each sample may stray from the load. */
    double noise;
    /** What it measures of the jobs that it leads. */
    final Map<String, Double> costs = new TreeMap<>();

    /** Since when its CPU quota has starved it. */
    OptionalLong starvedNanos = OptionalLong.empty();

    /** If not, it takes part in Raft and in nothing else. */
    boolean answersRequests = true;

    final Set<String> jobs = new TreeSet<>(List.of(Jobs.DEFAULT));
    /** Whether a job's work is in a run that a move for load must wait for. */
    boolean running;

    String veto = "";

    /** What its garbage collector foretells. */
    long expectedPauseNanos;
    /** How long the application takes to stop once it is told to. */
    long stopNanos;
    /** Each job takes up to this much longer. */
    long stopSpreadNanos;
    /** Whether the application's work throws as soon as it is elected. */
    boolean workFails;

    long writeNanos;
    long diskStalledUntil;
    long applyStalledUntil;
    /** The last log index on its disk. */
    int stored;

    /** The last log index that any of its processes has applied. */
    int appliedMark;

    int snapshotIndex;
    byte @Nullable [] snapshot;

    @Nullable
    Node node;

    Machine(int slot, String id, Timing timing) {
        this.slot = slot;
        this.id = id;
        this.peer = Peer.newBuilder()
                .setId(id)
                .setIncarnation("i" + slot)
                .setAddress(id + ":7400")
                .build();
        this.timing = timing;
        this.stopNanos = timing.leaseNanos() / 200;
        this.writeNanos = timing.leaseNanos() / 1_000;
    }

    /** Whether its Raft server can act. */
    boolean isAwake() {
        return node != null && !node.isFrozen() && !node.role.hasStopped();
    }

    long wallMillis(long now) {
        return wallOffsetMillis + now / 1_000_000;
    }

    long writeEnds(long now, RandomGenerator random) {
        return Math.max(now, diskStalledUntil) + writeNanos + random.nextLong(writeNanos / 8 + 1);
    }

    @Override
    public String toString() {
        return id;
    }
}
