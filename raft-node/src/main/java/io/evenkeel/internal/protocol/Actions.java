package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.Sample;
import java.time.Duration;

/** All that the core can do. No call blocks, and any message may be lost, late or repeated. */
public interface Actions {
    /** Sends an entry to the Raft leader, and later calls {@link Core#proposalEnded} with the same number. */
    void propose(long number, Entry entry);

    void offer(String successor, Release release);

    void transferRaftLeadership(String target);

    void giveUpRaftLeadership();

    /** Reads the load, and later calls {@link Core#sampled}. */
    void takeSample(Duration patience);

    /** Sends a sample to the Raft leader's {@link Core#reported}. */
    void report(Sample sample);

    void elected(Lease lease);

    /** Tells the application to finish, and calls {@link Core#drained} when it has. */
    void drain(long token, Departure departure);

    /** Tells the application that the lease has ended, and calls {@link Core#stopped} when none of its work runs. */
    void revoked(long token, Ending ending);

    /** How a lease came to its end. */
    enum Ending {
        DRAINED,
        DRAIN_OVERRAN,
        LAPSED
    }
}
