package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.state.ClusterView;
import java.util.List;

/** Sees a run as it happens: a checker, the timeline, or a fault that waits for its moment. */
interface Observer {
    default void sent(Node node, Peer to, PeerRequest request) {}

    /** To another node that is the Raft leader. */
    default void proposed(Node node, List<Command> commands) {}

    default void appended(Node node, Entry entry) {}

    default void transferring(Node node, String target) {}

    default void committed(Logged logged, ClusterView before) {}

    /** A node's own state machine has reached that entry, by applying it or loading a snapshot. */
    default void applied(Node node, Logged logged, ClusterView view) {}

    default void elected(Turn turn) {}

    default void draining(Node node, Lease lease, Departure departure) {}

    default void revoked(Node node, Lease lease, Ending ending) {}

    default void workFailed(Turn turn) {}

    /** After anything that could have changed that lease. */
    default void leaseSeen(Turn turn) {}
}
