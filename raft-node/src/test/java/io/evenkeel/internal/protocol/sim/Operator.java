package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.World.LEASE;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Intend;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Proposal;
import io.evenkeel.proto.internal.RaiseTokens;
import io.evenkeel.proto.internal.Revision;
import io.evenkeel.proto.internal.SetDrained;
import io.evenkeel.proto.internal.SetMode;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Reasons;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an operator asks of the cluster. Members change one at a time, as soon as Raft allows. */
final class Operator {
    private static final int LEASES_OF_PATIENCE = 60;

    private final World world;
    private boolean changingMembers;

    Operator(World world) {
        this.world = world;
    }

    void transfer(Machine target) {
        transfer(Jobs.DEFAULT, target, Reasons.OPERATOR);
    }

    void transfer(String name, Machine target, String reason) {
        JobState job = world.log.view().jobs().getOrDefault(name, JobState.getDefaultInstance());
        ask(Command.newBuilder()
                .setIntend(Intend.newBuilder()
                        .setJob(name)
                        .setToken(job.getToken())
                        .setAfter(job.getHandover())
                        .setTarget(target.id)
                        .setReason(reason)));
    }

    void adviseOnly() {
        Revision.Builder next =
                Revision.newBuilder().setNumber(world.log.view().revision().getNumber() + 1);
        ask(Command.newBuilder().setSetMode(SetMode.newBuilder().setAdvise(true).setRevision(next)));
    }

    void drain(Machine machine, boolean drained) {
        Revision.Builder next =
                Revision.newBuilder().setNumber(world.log.view().revision().getNumber() + 1);
        ask(Command.newBuilder()
                .setSetDrained(SetDrained.newBuilder()
                        .setNode(machine.id)
                        .setDrained(drained)
                        .setRevision(next)));
    }

    /** The drain may be lost, or late. So the operator restores the node until the log shows that it cannot follow. */
    void drainFor(Machine machine, long nanos) {
        long revision = world.log.view().revision().getNumber();
        drain(machine, true);
        world.agenda.after(nanos, () -> restore(machine, revision, world.now() + LEASES_OF_PATIENCE * LEASE));
    }

    private void restore(Machine machine, long revision, long deadline) {
        boolean isMember = world.raft.members().stream().anyMatch(member -> member.id.equals(machine.id));
        boolean restored = world.log.view().revision().getNumber() > revision
                && world.log.view().status().getMembersList().stream()
                        .noneMatch(
                                member -> member.getDrained() && member.getId().equals(machine.id));
        if (isMember && !restored) {
            if (world.now() > deadline) {
                throw new Violation("a leader", machine + " could never be restored");
            }
            drain(machine, false);
            world.troubledFor(LEASE / 4);
            world.agenda.after(LEASE / 4, () -> restore(machine, revision, deadline));
        }
    }

    void raiseTokens() {
        ask(Command.newBuilder()
                .setRaiseTokens(RaiseTokens.newBuilder()
                        .setFloor(world.log.view().tokens().getLast() + 100)));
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
        reconfigure(wanted, leaving, world.now() + LEASES_OF_PATIENCE * LEASE);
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
            Proposal proposal = Proposal.newBuilder().addCommands(command).build();
            Machine leader = term.leader.machine;
            world.network.send(
                    leader, leader, "change", node -> node.post(core -> core.submit(proposal, outcomes -> {})));
        }
    }
}
