package io.evenkeel.internal.protocol.sim;

import io.evenkeel.proto.internal.Entry;
import io.evenkeel.state.ClusterState;
import io.evenkeel.state.ClusterView;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The newest Raft leader's log, of which every machine stores a prefix, and a reference replica of what it commits. */
final class Log {
    private final World world;
    private final List<Logged> entries = new ArrayList<>();
    private final ClusterState reference;
    private int committed;

    Log(World world) {
        this.world = world;
        this.reference = world.hasOwnStates ? new ClusterState() : ClusterState.withoutDigest();
        append(null, null).view = reference.view();
    }

    Logged get(int index) {
        return entries.get(index);
    }

    int last() {
        return entries.size() - 1;
    }

    int committed() {
        return committed;
    }

    ClusterView view() {
        return get(committed).view;
    }

    byte[] snapshot() {
        return reference.snapshot();
    }

    Logged append(@Nullable Entry entry, @Nullable Node appender) {
        Logged logged = new Logged(entries.size(), entry, appender);
        entries.add(logged);
        return logged;
    }

    void commitThrough(int index) {
        while (committed < index) {
            ClusterView before = view();
            Logged next = get(++committed);
            if (next.entry != null) {
                next.outcomes = reference.apply(next.index, next.entry);
            }
            next.view = reference.view();
            world.observers.committed(next, before);
        }
    }

    /** Drops what a new Raft leader does not have. */
    void truncateAfter(int index) {
        if (index < committed) {
            throw new IllegalStateException("the simulated Raft lost a committed entry");
        }
        while (last() > index) {
            if (entries.remove(last()).entry != null) {
                world.count(null, "uncommitted entry lost");
            }
        }
        world.machines.forEach(machine -> machine.stored = Math.min(machine.stored, index));
    }
}
