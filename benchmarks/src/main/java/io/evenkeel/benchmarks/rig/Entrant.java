package io.evenkeel.benchmarks.rig;

import java.time.Duration;
import java.util.concurrent.Callable;

/**
 * One system at one setting.
 *
 * @param renewal the time between two renewals of a lease
 * @param elections makes a new, empty election on each call
 */
public record Entrant(String name, Duration lease, Duration renewal, Callable<Election> elections) {
    /** An election in which all candidates stand and one leads. */
    public Election open() throws Exception {
        Election election = elections.call();
        election.fill();
        return election;
    }
}
