package io.evenkeel.internal.protocol.sim;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Revision;
import io.evenkeel.proto.internal.SetMode;
import io.evenkeel.state.ClusterState;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.SnapshotException;
import org.jspecify.annotations.Nullable;

/**
 * One process's replica, kept as {@code ReplicaMachine} keeps it. Applying entries is most of a run's cost, so in most
 * runs it takes each state from the log's reference replica and has no state machine of its own.
 */
final class LocalReplica {

    private final World world;
    private final Node node;
    private final Machine machine;

    private @Nullable ClusterState state;
    private ClusterView view;
    private int applied;
    private int committed;
    private boolean spoilt;

    LocalReplica(World world, Node node) {
        this.world = world;
        this.node = node;
        this.machine = node.machine;
        load();
    }

    ClusterView current() {
        return view;
    }

    /** Applies a change that is in no log. Replicas that are spoilt in the same way agree with each other. */
    void spoil(long way) {
        Revision.Builder revision =
                Revision.newBuilder().setNumber(view.revision().getNumber() + 1).setRequest(way);
        Command.Builder change =
                Command.newBuilder().setSetMode(SetMode.newBuilder().setRevision(revision));
        state.apply(view.index(), Entry.newBuilder().addCommands(change).build());
        spoilt = true;
    }

    boolean isSpoilt() {
        return spoilt;
    }

    int applied() {
        return applied;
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
        machine.appliedMark = Math.max(machine.appliedMark, logged.index);

        if (logged.entry != null) {
            view = logged.view;
            if (state != null) {
                state.apply(logged.index, logged.entry);
                view = state.view();
                if (!spoilt) {
                    world.observers.applied(node, logged, view);
                }
            }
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

    private void load() {
        applied = machine.snapshotIndex;
        view = world.log.get(applied).view;
        if (world.hasOwnStates) {
            try {
                state = machine.snapshot == null ? new ClusterState() : ClusterState.restore(machine.snapshot);
            } catch (SnapshotException e) {
                throw new Violation("equal digests", machine + " cannot load its snapshot: " + e.getMessage());
            }
            view = state.view();
            world.observers.applied(node, world.log.get(applied), view);
        }
    }
}
