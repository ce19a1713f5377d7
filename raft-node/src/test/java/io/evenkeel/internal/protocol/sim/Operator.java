package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.World.LEASE;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Intend;
import io.evenkeel.proto.internal.SetMode;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.Reasons;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an operator asks of the cluster. Members change one at a time, as soon as Raft allows. */
final class Operator {
    private static final int LEASES_TO_CHANGE_MEMBERS = 60;

    private final World world;
    private boolean changingMembers;

    Operator(World world) {
        this.world = world;
    }

    void transfer(Machine target) {
        ClusterView view = world.log.view();
        ask(Command.newBuilder()
                .setIntend(Intend.newBuilder()
                        .setToken(view.grant().getToken())
                        .setNumber(view.handovers() + 1)
                        .setTarget(target.id)
                        .setReason(Reasons.OPERATOR)));
    }

    void adviseOnly() {
        ask(Command.newBuilder().setSetMode(SetMode.newBuilder().setAdvise(true)));
    }

    boolean isChangingMembers() {
        return changingMembers;
    }

    /** A member that is removed runs on for a while, believing whatever it believed. */
    void changeMembers(@Nullable Machine leaving, @Nullable Machine joining) {
        List<Machine> wanted = new ArrayList<>(world.raft.members());
        wanted.remove(leaving);
        if (joining != null) {
            wanted.add(joining);
            world.start(joining);
        }
        changingMembers = true;
        reconfigure(wanted, leaving, world.now() + LEASES_TO_CHANGE_MEMBERS * LEASE);
    }

    private void reconfigure(List<Machine> wanted, @Nullable Machine leaving, long deadline) {
        world.troubledFor(LEASE / 4);
        if (!world.raft.reconfigure(wanted)) {
            if (world.now() > deadline) {
                throw new Violation("a leader", "Raft never became able to change its members");
            }
            world.agenda.after(LEASE / 4, () -> reconfigure(wanted, leaving, deadline));
            return;
        }
        changingMembers = false;
        world.note(null, () -> "the members are now " + wanted);
        if (leaving != null) {
            long lingerNanos = world.random.nextLong(2 * LEASE);
            world.troubledFor(lingerNanos);
            world.agenda.after(lingerNanos, () -> world.exit(leaving, "learns that it was removed"));
        }
    }

    private void ask(Command.Builder command) {
        Term term = world.raft.term();
        if (term != null) {
            Entry entry = Entry.newBuilder().addCommands(command).build();
            Machine leader = term.leader.machine;
            world.network.send(leader, leader, "request", node -> {
                if (node.role.term() == term) {
                    term.append(entry, committed -> {});
                }
            });
        }
    }
}
