package io.evenkeel.internal.protocol.sim;

import io.evenkeel.state.policy.PolicySettings;
import java.util.function.BooleanSupplier;

/** Once the faults have stopped there is soon a leader, and then the cluster falls quiet. */
final class Liveness {
    static final int LEASES_TO_LEAD = 3;
    static final int LEASES_TO_SETTLE = 8;
    static final int QUIET_LEASES = 2;

    private final World world;
    private final long longestNanos;
    private final long shortestNanos;
    private long graceNanos;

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
            Shift leader = awaitLeader();
            long began = world.now();
            if (began - world.troubledUntil() > patienceNanos(LEASES_TO_SETTLE)) {
                throw new Violation("quiet", "still unsettled " + LEASES_TO_SETTLE + " leases after the last fault");
            }
            if (staysQuiet(leader)) {
                return;
            }
        }
    }

    private Shift awaitLeader() {
        long since = world.now();
        BooleanSupplier led = () -> {
            graceNanos = Math.max(graceNanos, world.log.view().grant().getGraceMillis() * 1_000_000);
            return world.leader() != null;
        };
        while (!world.agenda.runUntil(led, Math.max(since, world.troubledUntil()) + patienceNanos(LEASES_TO_LEAD))) {
            if (world.now() - world.troubledUntil() >= patienceNanos(LEASES_TO_LEAD)) {
                throw new Violation("a leader", "none " + LEASES_TO_LEAD + " leases after the last fault");
            }
        }
        return world.leader();
    }

    /** A node that restarts waits the last renewal out anew, with its grace. */
    private long patienceNanos(int leases) {
        return leases * longestNanos + graceNanos;
    }

    /** Whether that leader stays for some leases, with no more entries and steps in any of them than are due. */
    private boolean staysQuiet(Shift leader) {
        double renewals = 4.0 * longestNanos / shortestNanos;
        double cycles = (double) longestNanos
                / world.log.view().settings().get(PolicySettings.CYCLE).toNanos();
        double entriesDue = renewals + cycles + 2;
        double stepsDue = world.raft.members().size() * (3 * entriesDue + 3 * cycles);
        for (int lease = 0; lease < QUIET_LEASES; lease++) {
            int entries = world.log.last();
            long steps = world.steps;
            boolean lost = world.agenda.runUntil(() -> !leader.isValid(), world.now() + longestNanos);
            if (lost
                    || world.now() - longestNanos < world.troubledUntil()
                    || world.log.view().intent() != null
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
