package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.Defeat;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Seat;
import java.util.Comparator;
import java.util.List;

/** Whether two clusters that meet are meant to be one, and which of them then goes on. Both sides reach one answer. */
final class SplitBrain {
    private static final Comparator<HelloReply> BY_AGE = Comparator.comparingLong(HelloReply::getFoundedMillis)
            .thenComparingLong(HelloReply::getRecoveredMillis)
            .thenComparing(HelloReply::getCluster);

    private SplitBrain() {}

    /** What the first of two different clusters does to the second. */
    static Defeat inflictedBy(HelloReply one, HelloReply other) {
        if (one.getPredecessorsList().contains(other.getCluster())) {
            return Defeat.RECOVERED_CLUSTER;
        }
        // An older cluster with no majority leads nothing, so what is left of it must not stop its successor.
        boolean prevails = one.hasRaftLeader()
                && !other.getPredecessorsList().contains(one.getCluster())
                && BY_AGE.compare(one, other) < 0;
        boolean related = one.getPredecessorsList().stream().anyMatch(other.getPredecessorsList()::contains)
                || claims(one, other.getName(), other.getSeatsList())
                || (discoverAlike(one, other) && hasFound(one, other) && hasFound(other, one));
        return prevails && related ? Defeat.OLDER_CLUSTER : Defeat.UNDEFEATED;
    }

    /** Whether an empty node belongs with that cluster, and must not found its own. */
    static boolean awaits(HelloReply cluster, HelloReply empty, List<Peer> listed) {
        // Joining stops nobody, so a seat whose list is not known is given the benefit of the doubt.
        boolean mayBeItsSeat = cluster.getName().equals(empty.getName())
                && Seats.find(cluster.getSeatsList(), empty.getPeer())
                        .filter(seat -> seat.getListDigest().isEmpty())
                        .isPresent();
        return !Hellos.isEmpty(cluster)
                && !Hellos.isDefeated(cluster)
                && (mayBeItsSeat
                        || discoverAlike(cluster, empty)
                        || claims(cluster, empty.getName(), Seats.proposedBy(empty, listed)));
    }

    /** A name that was chosen settles it. The default proves nothing, so then the seats must. */
    private static boolean claims(HelloReply cluster, String name, List<Seat> seats) {
        return cluster.getName().equals(name) && (!name.isEmpty() || Seats.areTakenBy(cluster.getSeatsList(), seats));
    }

    private static boolean discoverAlike(HelloReply one, HelloReply other) {
        return !one.getDiscovery().isEmpty()
                && one.getDiscovery().equals(other.getDiscovery())
                && one.getName().equals(other.getName());
    }

    /** One short name can mean different things in two places, and one answer can be out of date. */
    private static boolean hasFound(HelloReply finder, HelloReply other) {
        return finder.getNotice().getFoundList().contains(other.getPeer().getAddress());
    }
}
