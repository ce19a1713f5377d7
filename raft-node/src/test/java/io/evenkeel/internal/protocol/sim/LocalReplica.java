package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Replica;
import io.evenkeel.state.ClusterState;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.SnapshotException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One process's replica, kept as {@code ReplicaMachine} keeps it. Applying entries is most of a run's cost, so in most
 * runs it takes each state from the log's reference replica and has no state machine of its own.
 */
final class LocalReplica {
    private record Arrival(Logged logged, long nanos, int leaderCommit) {}

    private final World world;
    private final Node node;
    private final Machine machine;
    private final List<@Nullable Arrival> arrivals = new ArrayList<>();
    private @Nullable ClusterState state;
    private Replica replica;
    private int applied;
    private int committed;
    private int backlogUntil;

    LocalReplica(World world, Node node) {
        this.world = world;
        this.node = node;
        this.machine = node.machine;
        load();
    }

    Replica current() {
        return replica;
    }

    int applied() {
        return applied;
    }

    void arrived(int first, int last, int leaderCommit) {
        while (arrivals.size() <= last) {
            arrivals.add(null);
        }
        for (int index = first; index <= last; index++) {
            Logged logged = world.log.get(index);
            if (arrivalOf(logged) == null) {
                arrivals.set(index, new Arrival(logged, node.readClock(), leaderCommit));
            }
        }
    }

    void install(int index, byte @Nullable [] snapshot) {
        world.count(machine, "snapshot installed");
        machine.snapshotIndex = index;
        machine.snapshot = snapshot;
        load();
        node.wake();
    }

    void learn(int committedIndex) {
        committed = Math.max(committed, committedIndex);
        if (applied < committed && world.now() < machine.applyStalledUntil) {
            world.agenda.at(machine.applyStalledUntil, () -> node.whenAwake(() -> learn(0)));
            return;
        }
        while (applied < committed) {
            apply(world.log.get(++applied));
        }
    }

    private void apply(Logged logged) {
        if (logged.entry != null) {
            ClusterView view = logged.view;
            if (state != null) {
                state.apply(logged.index, logged.entry);
                view = state.view();
                world.observers.applied(node, logged, view);
            }
            Arrival arrival = arrivalOf(logged);
            backlogUntil = Math.max(backlogUntil, arrival == null ? 0 : arrival.leaderCommit());
            boolean isNews = logged.appender == node || (arrival != null && logged.index >= backlogUntil - 1);
            replica = replica.after(view, arrival == null ? node.readClock() : arrival.nanos(), isNews);
        }
        if (applied - machine.snapshotIndex >= world.entriesPerSnapshot) {
            machine.snapshotIndex = applied;
            machine.snapshot = state == null ? null : state.snapshot();
        }
        Term term = node.role.term();
        if (term != null) {
            term.applied(logged);
        }
        node.wake();
    }

    private @Nullable Arrival arrivalOf(Logged logged) {
        Arrival arrival = logged.index < arrivals.size() ? arrivals.get(logged.index) : null;
        return arrival != null && arrival.logged() == logged ? arrival : null;
    }

    private void load() {
        applied = machine.snapshotIndex;
        ClusterView view = world.log.get(applied).view;
        if (world.hasOwnStates) {
            try {
                state = machine.snapshot == null ? new ClusterState() : ClusterState.restore(machine.snapshot);
            } catch (SnapshotException e) {
                throw new Violation("equal digests", machine + " cannot load its snapshot: " + e.getMessage());
            }
            view = state.view();
            world.observers.applied(node, world.log.get(applied), view);
        }
        replica = Replica.loaded(view, node.readClock());
    }
}
