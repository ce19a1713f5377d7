package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.policy.PolicySettings;
import java.util.List;

/** Once the faults have stopped every job soon has a leader, and then the cluster falls quiet. */
final class Liveness {
    static final int LEASES_TO_LEAD = 3;
    static final int LEASES_TO_SETTLE = 8;
    static final int QUIET_LEASES = 2;

    private final World world;
    private final long longestNanos;
    private final long shortestNanos;
    private long allowedNanos;

    Liveness(World world) {
        this.world = world;
        var leases = world.machines.stream()
                .mapToLong(machine -> machine.timing.leaseNanos())
                .summaryStatistics();
        this.longestNanos = leases.getMax();
        this.shortestNanos = leases.getMin();
    }

    /** Runs the world until it has been quiet for long enough. */
    void check() {
        while (true) {
            awaitLeaders();
            // A hand-over of a job that nobody offers any more may be waiting for a session to expire.
            world.log.view().sessions().forEach(this::allowFor);
            if (world.now() - world.troubledUntil() > patienceNanos(LEASES_TO_SETTLE)) {
                throw new Violation("quiet", "still unsettled " + LEASES_TO_SETTLE + " leases after the last fault");
            }
            if (staysQuiet()) {
                return;
            }
        }
    }

    private void awaitLeaders() {
        long since = world.now();
        while (!allAreLed()) {
            world.log.view().sessions().forEach(this::allowFor);
            if (world.now() - Math.max(since, world.troubledUntil()) >= patienceNanos(LEASES_TO_LEAD)) {
                throw new Violation("a leader", "none " + LEASES_TO_LEAD + " leases after the last fault");
            }
            world.run(shortestNanos / 16);
        }
    }

    private boolean allAreLed() {
        return world.raft.members().stream()
                .filter(machine -> !machine.neverLead)
                .flatMap(machine -> machine.jobs.stream())
                .allMatch(job -> world.leader(job) != null);
    }

    /** A witness that restarts waits a grace out anew. If most have been wiped or removed, the horizon must pass. */
    private void allowFor(SessionState session) {
        long left = session.getWitnessesList().stream()
                .filter(witness ->
                        world.raft.members().stream().anyMatch(member -> member.peer.equals(witness.getPeer())))
                .count();
        boolean stuck = 2 * left <= session.getWitnessesCount();
        if (stuck && session.getSerial() > 0) {
            world.counts.put("waits for the horizon", 1L);
        }
        allowedNanos = Math.max(
                allowedNanos, Timing.nanos(stuck ? session.getHorizonMillis() : session.getGraceMillis()) * 102 / 100);
    }

    private long patienceNanos(int leases) {
        return leases * longestNanos + allowedNanos;
    }

    /** Whether the leaders stay for some leases, with no more entries and steps in any of them than are due. */
    private boolean staysQuiet() {
        List<Turn> leaders = world.turns.stream()
                .filter(turn -> turn.isValid() && turn.node.isAlive())
                .toList();
        int members = world.raft.members().size();
        double cycles = (double) longestNanos
                / world.log.view().settings().get(PolicySettings.CYCLE).toNanos();
        double entriesDue =
                cycles + (double) longestNanos / world.machines.get(0).timing.roundNanos() + 2;
        double askings =
                4.0 * longestNanos / shortestNanos * world.log.view().sessions().size();
        double stepsDue = members * (3 * entriesDue + 6 * cycles + 6 * askings);
        for (int lease = 0; lease < QUIET_LEASES; lease++) {
            int entries = world.log.last();
            long steps = world.steps;
            world.run(longestNanos);
            if (!leaders.stream().allMatch(Turn::isValid)
                    || world.now() - longestNanos < world.troubledUntil()
                    || world.log.view().jobs().values().stream().anyMatch(job -> Jobs.isHeld(job) && job.hasIntent())
                    || world.log.last() - entries > entriesDue
                    || world.steps - steps > stepsDue) {
                world.note(
                        null,
                        () -> "not quiet: " + (world.log.last() - entries) + " entries of " + entriesDue + ", "
                                + (world.steps - steps) + " steps of " + stepsDue);
                return false;
            }
        }
        return true;
    }
}
