package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.World.LEASE;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a run's faults: some at random moments, and some aimed at the steps of a hand-over or a claim. Each run draws
 * from only a few kinds, so that rare pairs meet often.
 */
final class Nemesis implements Observer {
    private static final Fault[] ALL = Fault.values();

    private final World world;
    private final List<Fault> kinds = new ArrayList<>();
    private final Map<List<Object>, Integer> failures = new HashMap<>();
    private final long endsNanos;
    private int aimedLeft;

    Nemesis(World world, long nanos) {
        this.world = world;
        this.endsNanos = world.now() + nanos;
        this.aimedLeft = world.random.nextInt(5);
        for (int i = world.random.nextInt(2, 8); i > 0; i--) {
            kinds.add(ALL[world.random.nextInt(ALL.length)]);
        }
        for (int i = world.random.nextInt(2, 9); i > 0; i--) {
            world.agenda.after(world.random.nextLong(nanos), () -> strike(anyVictim()));
        }
        world.troubledFor(nanos);
    }

    @Override
    public void proposed(Node node, List<Command> commands) {
        for (Command command : commands) {
            if (command.hasRenew() || command.hasRelease()) {
                aim(node.machine.id);
            }
        }
    }

    @Override
    public void appended(Node node, Entry entry) {
        proposed(node, entry.getCommandsList());
    }

    @Override
    public void transferring(Node node, String target) {
        aim(world.random.nextBoolean() ? node.machine.id : target);
    }

    @Override
    public void sent(Node node, Peer to, PeerRequest request) {
        if (request.hasWithdraw()) {
            aim(to.getId());
        } else if (request.hasPass()) {
            aim(world.random.nextBoolean() ? node.machine.id : to.getId());
        }
    }

    @Override
    public void elected(Turn turn) {
        aim(turn.node.machine.id);
    }

    @Override
    public void draining(Node node, Lease lease, Departure departure) {
        aim(world.random.nextBoolean() ? node.machine.id : departure.successor());
    }

    @Override
    public void revoked(Node node, Lease lease, Ending ending) {
        world.count(null, "turn ended: " + ending);
        aim(node.machine.id);
    }

    /** A node rests from a job whose work fails, twice as long each time. That is part of the fault. */
    @Override
    public void workFailed(Turn turn) {
        int times = failures.merge(List.of(turn.node, turn.job), 1, Integer::sum);
        world.troubledFor(turn.node.timing.leaseNanos() << times >> 2);
    }

    private void aim(String id) {
        if (aimedLeft > 0 && world.now() < endsNanos && world.random.nextInt(5) == 0) {
            aimedLeft--;
            long delayNanos = world.random.nextBoolean() ? 0 : world.random.nextLong(LEASE / 200);
            world.agenda.after(delayNanos, () -> {
                world.count(null, "aimed fault");
                strike(memberOr(id));
            });
        }
    }

    private void strike(Machine victim) {
        kinds.get(world.random.nextInt(kinds.size())).strike(world, victim, anyDuration());
    }

    private Machine anyVictim() {
        Term term = world.raft.term();
        return switch (world.random.nextInt(4)) {
            case 0, 1 -> memberOr(world.log.view().defaultJob().getHolder());
            case 2 -> memberOr(term == null ? null : term.leader.machine.id);
            default -> Fault.anyMember(world);
        };
    }

    private Machine memberOr(@Nullable String id) {
        return world.raft.members().stream()
                .filter(member -> member.id.equals(id))
                .findFirst()
                .orElseGet(() -> Fault.anyMember(world));
    }

    /** Often about as long as what is left of a lease, where a rule is nearest to failing. */
    private long anyDuration() {
        long lease = LEASE;
        return switch (world.random.nextInt(9)) {
            case 0, 1 -> world.random.nextLong(lease / 100, lease / 2);
            case 2, 3, 4, 5 -> world.random.nextLong(lease / 2, lease * 5 / 4);
            case 6, 7 -> world.random.nextLong(lease, 3 * lease);
            default -> world.random.nextLong(3 * lease, 5 * lease);
        };
    }
}
