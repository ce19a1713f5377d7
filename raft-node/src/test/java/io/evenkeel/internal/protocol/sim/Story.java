package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.state.ClusterView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A warm cluster of five with default timing, and the words to tell what happens to it. */
final class Story {
    static final long SECOND = 1_000_000_000L;
    static final long DRAIN = 5 * SECOND;
    static final long MAX_GRACE = 4 * LEASE;
    static final long ROUND = Timing.ROUND.toNanos();
    static final long FOR_EVER = 10_000 * LEASE;

    private static final int SEEDS = 12;
    private static final int SIZE = 5;

    final World world;
    final Turn first;
    final Machine leader;
    /** Least loaded first. */
    final List<Machine> followers;

    private Story(World world, Map<String, String> settings, boolean withLoads) {
        this.world = world;
        for (int i = 1; i <= SIZE; i++) {
            Machine machine = world.newMachine("n" + i, timing(LEASE));
            machine.load = withLoads ? 20 : Double.NaN;
            world.start(machine);
        }
        world.found(settings);
        first = awaitTurn(2 * LEASE);
        leader = first.node.machine;
        followers = new ArrayList<>(world.machines);
        followers.remove(leader);
        // Against the order of ids, which would otherwise break the tie in the same way.
        followers.add(0, followers.remove(1 + world.random.nextInt(SIZE - 2)));
        for (int rank = 0; withLoads && rank < followers.size(); rank++) {
            followers.get(rank).load = 5 + 10 * rank;
        }
        world.run(6 * LEASE + world.random.nextLong(LEASE));
    }

    /** Tells the story on several seeds, which vary the clocks, the elections and the moment that it begins. */
    static void tell(Consumer<Story> story) {
        tell(Map.of(), story);
    }

    static void tell(Map<String, String> settings, Consumer<Story> story) {
        for (int seed = 0; seed < SEEDS; seed++) {
            tell(seed, settings, story);
        }
    }

    static void tell(long seed, Map<String, String> settings, Consumer<Story> story) {
        World.play(seed, world -> story.accept(new Story(world, settings, true)));
    }

    static void tellWithoutLoads(Consumer<Story> story) {
        for (int seed = 0; seed < SEEDS; seed++) {
            World.play(seed, world -> story.accept(new Story(world, Map.of(), false)));
        }
    }

    static Timing timing(long leaseNanos) {
        return new Timing(leaseNanos, DRAIN, MAX_GRACE, ROUND);
    }

    /** The default job's session. */
    SessionState session() {
        return view().session(view().defaultJob().getSession()).orElseThrow();
    }

    Machine best() {
        return followers.get(0);
    }

    ClusterView view() {
        return world.log.view();
    }

    HistoryRecord lastMove() {
        return view().history().get(view().history().size() - 1);
    }

    Machine raftLeader() {
        return world.raft.term().leader.machine;
    }

    void await(String what, BooleanSupplier condition, long withinNanos) {
        assertThat(world.agenda.runUntil(condition, world.now() + withinNanos))
                .as("%s within %s", what, Timeline.seconds(withinNanos))
                .isTrue();
    }

    /** The next turn that any application is told of. */
    Turn awaitTurn(long withinNanos) {
        int turns = world.turns.size();
        await("a new leader", () -> world.turns.size() > turns, withinNanos);
        return world.turns.get(turns);
    }

    /** Runs on, and checks that the turn was neither disturbed nor followed by another. */
    void keeps(Turn turn, long nanos) {
        world.run(nanos);
        assertThat(turn.askIsValid()).as("%s is still valid", turn).isTrue();
        assertThat(turn.isDraining()).as("%s was told to drain", turn).isFalse();
    }

    void offer(Machine machine, List<String> jobs) {
        machine.jobs.addAll(jobs);
        machine.node.post(core -> jobs.forEach(job -> core.jobs().offer(job, 0.5)));
    }

    void kill(Machine machine) {
        world.exit(machine, "is killed");
    }
}
