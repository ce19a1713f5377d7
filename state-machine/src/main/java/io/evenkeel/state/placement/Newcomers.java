package io.evenkeel.state.placement;

import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.NewcomersState;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The members that are owed a share of the named jobs. They are served together, once arrivals and offers have paused,
 * so that nodes which start seconds apart cost each job one move at most.
 */
final class Newcomers {

    private static final int RETRY_CYCLES = 15;

    /** Each has a claim on the jobs that have gained a candidate since that cycle. */
    private final SortedMap<String, Long> claims;

    private long dueCycle;
    private long deadlineCycle;

    Newcomers(NewcomersState saved) {
        claims = new TreeMap<>(saved.getClaimsMap());
        dueCycle = saved.getDueCycle();
        deadlineCycle = saved.getDeadlineCycle();
    }

    void add(String id, long sinceCycle, long cycle, long warmUp) {
        claims.merge(id, sinceCycle, Math::min);
        if (deadlineCycle < cycle) {
            deadlineCycle = cycle + Balancer.LONGEST_WAIT_CYCLES;
        }
        dueCycle = Math.min(deadlineCycle, cycle + warmUp);
    }

    boolean isDue(String id, long cycle) {
        return cycle >= dueCycle && claims.containsKey(id);
    }

    boolean hasClaimOn(String id, JobState job) {
        return job.getOfferedCycle() >= claims.getOrDefault(id, Long.MAX_VALUE);
    }

    void remove(String id) {
        claims.remove(id);
        deadlineCycle = 0;
    }

    void retryLater(long cycle) {
        dueCycle = cycle + RETRY_CYCLES;
    }

    NewcomersState save() {
        return NewcomersState.newBuilder()
                .putAllClaims(claims)
                .setDueCycle(dueCycle)
                .setDeadlineCycle(deadlineCycle)
                .build();
    }
}
