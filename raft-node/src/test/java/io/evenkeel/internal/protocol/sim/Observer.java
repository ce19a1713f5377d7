package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.state.ClusterView;

/** Sees a run as it happens: a checker, the timeline, or a fault that waits for its moment. */
interface Observer {
    default void proposed(Node node, Entry entry) {}

    default void offered(Node node, String successor, Release release) {}

    default void transferring(Node node, String target) {}

    default void committed(Logged logged, ClusterView before) {}

    /** A node's own state machine has reached that entry, by applying it or loading a snapshot. */
    default void applied(Node node, Logged logged, ClusterView view) {}

    default void elected(Shift shift) {}

    default void draining(Node node, long token, Departure departure) {}

    default void revoked(Node node, long token, Ending ending) {}

    default void workFailed(Shift shift) {}

    /** After anything that could have changed that lease. */
    default void leaseSeen(Shift shift) {}
}
