package io.evenkeel.internal.protocol;

import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.Proposal;
import io.evenkeel.proto.internal.Sample;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * All that the core can do. No call blocks, and any message may be lost, late or repeated. A callback is run on the
 * core's thread, between two steps.
 */
public interface Actions {
    /** Any reply comes back through the core's {@code replied}. */
    void send(Peer to, PeerRequest request);

    /** Sends commands to the Raft leader. The callback hears once whether they are known to be committed. */
    void forward(Peer raftLeader, Proposal proposal, Consumer<Boolean> committed);

    /** On the Raft leader. The callback hears once what became of the commands, or nothing if that is unknown. */
    void append(Entry entry, Consumer<Optional<List<Outcome>>> outcomes);

    void transferRaftLeadership(String target);

    void giveUpRaftLeadership();

    /** A majority holds another state than this replica. The node must stop, and never again use its files. */
    void damaged(String why);

    /** The sample has the cost of every named job that is led here and measured. The core picks those to log. */
    void takeSample(Duration patience, Consumer<Sample> sample);

    void elected(Lease lease);

    /** Tells the application to finish. The callback is run when it has. */
    void drain(Lease lease, Departure departure, Runnable drained);

    /** Tells the application that the lease has ended. The callback is run when none of its work runs. */
    void revoked(Lease lease, Ending ending, Runnable stopped);

    /** How a lease came to its end. */
    enum Ending {
        DRAINED,
        DRAIN_OVERRAN,
        LAPSED
    }
}
