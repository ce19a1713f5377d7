package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.World.LEASE;

import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.internal.protocol.Self;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.protocol.core.Core;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.log.Reasons;
import io.evenkeel.state.version.Versions;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One process, from start to exit. It drives the real core as {@code CoreLoop} does. */
final class Node {
    /** Where in its loop the core's thread is stopped. */
    enum Point {
        BEFORE_READING_THE_CLOCK,
        AFTER_READING_THE_CLOCK
    }

    private record Trap(Point point, long nanos, boolean wholeProcess) {}

    final Machine machine;
    final Timing timing;
    final Clock clock;
    final long process;
    final Role role;
    final LocalReplica replica;
    final Effects effects;

    private final World world;
    private final Core core;
    private final Alarm loop;
    private final Queue<Consumer<Core>> mailbox = new ArrayDeque<>();
    private long frozenUntil;
    private @Nullable Trap trap;
    private boolean trapped;
    private long stepReading;

    Node(World world, Machine machine) {
        this.world = world;
        this.machine = machine;
        this.timing = machine.timing;
        this.clock = Clock.random(world.random, world.now(), 8 * LEASE);
        Profile.Builder profile = Profile.newBuilder()
                .setNeverLead(machine.neverLead)
                .setMinToken(machine.minToken)
                .setOldestVersion(Versions.OLDEST)
                .setNewestVersion(machine.newestVersion);
        Self self = Self.of(machine.peer, world.random.nextLong(), profile, timing);
        this.process = self.process();
        this.loop = new Alarm(world.agenda, this::loop);
        this.role = new Role(world, this);
        this.replica = new LocalReplica(world, this);
        this.effects = new Effects(world, this);
        this.core = new Core(self, effects, new SplittableRandom(process));
        core.appliedEarlier(machine.appliedMark);
        machine.jobs.forEach(job -> core.jobs().offer(job, 0.5));
        wake();
    }

    long readClock() {
        return clock.readingAt(world.now());
    }

    /** The reading that the core was last given, which a pause can leave far behind the clock. */
    long stepReading() {
        return stepReading;
    }

    Optional<String> warning() {
        return core.warning(readClock());
    }

    boolean isAlive() {
        return machine.node == this;
    }

    boolean isFrozen() {
        return world.now() < frozenUntil;
    }

    void freeze(long nanos) {
        frozenUntil = Math.max(frozenUntil, world.now() + nanos);
        world.troubledFor(nanos);
    }

    /** Pauses the next step, which has by then read its replica and Raft's state. */
    void pauseAt(Point point, long nanos, boolean wholeProcess) {
        trap = new Trap(point, nanos, wholeProcess);
        world.troubledFor(timing.extendNanos());
    }

    void whenAwake(Runnable action) {
        if (isFrozen()) {
            world.agenda.at(frozenUntil, () -> whenAwake(action));
        } else if (isAlive()) {
            action.run();
        }
    }

    void post(Consumer<Core> event) {
        mailbox.add(event);
        wake();
    }

    void close() {
        post(core -> core.close(Departure.because(Reasons.SHUTDOWN, "")));
    }

    /** Raft stops, and the core goes on to hand over without it. */
    void loseStorage() {
        role.stop();
        post(core -> core.close(Departure.because(Reasons.STORAGE_FAILED, "its disk is full")));
    }

    void wake() {
        loop.noLaterThan(world.now() + LEASE / 50_000);
    }

    private void loop() {
        if (!isAlive() || trapped) {
            return;
        }
        if (isFrozen()) {
            loop.noLaterThan(frozenUntil);
            return;
        }
        while (!mailbox.isEmpty()) {
            mailbox.remove().accept(core);
        }
        core.veto(machine.veto);
        core.expectPause(machine.expectedPauseNanos);
        if (trap == null) {
            step(readClock(), replica.current(), role.view());
        } else {
            pauseInStep(trap, replica.current(), role.view());
        }
    }

    private void pauseInStep(Trap sprung, ClusterView seen, RaftView raft) {
        long early = readClock();
        trap = null;
        trapped = true;
        world.troubledFor(sprung.nanos());
        world.note(machine, () -> "pauses " + sprung.point() + " for " + Timeline.seconds(sprung.nanos()));
        if (sprung.wholeProcess()) {
            freeze(sprung.nanos());
        }
        world.agenda.after(
                sprung.nanos(),
                () -> whenAwake(() -> {
                    trapped = false;
                    wake();
                    step(sprung.point() == Point.AFTER_READING_THE_CLOCK ? early : readClock(), seen, raft);
                }));
    }

    private void step(long reading, ClusterView seen, RaftView raft) {
        stepReading = reading;
        long wakeReading = core.step(reading, seen, raft);
        if (wakeReading - reading <= 0) {
            throw new Violation("quiet", machine + " asks to step again with no time passed");
        }
        world.steps++;
        effects.turns().forEach(Turn::lookAtLease);
        if (core.isClosed()) {
            world.exit(machine, "closed");
        } else {
            loop.noLaterThan(clock.trueTimeOf(wakeReading));
        }
    }
}
