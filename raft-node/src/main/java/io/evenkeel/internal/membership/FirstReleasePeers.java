package io.evenkeel.internal.membership;

import io.evenkeel.internal.threads.Log;
import io.evenkeel.internal.transport.FirstRelease;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Seat;
import java.util.Optional;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The nodes that last answered as the first release does, so that an operator who rolls the upgrade is told. */
final class FirstReleasePeers {
    private static final Logger LOG = LoggerFactory.getLogger(FirstReleasePeers.class);

    private final SortedSet<String> ids = new ConcurrentSkipListSet<>();
    private final String selfId;
    private final Log log;

    FirstReleasePeers(String selfId, Log log) {
        this.selfId = selfId;
        this.log = log;
    }

    /**
     * Says whether the answer is one of theirs, and must be ignored. A cluster that was recovered without this node is
     * heard whatever its release.
     */
    boolean note(Peer asked, @Nullable HelloReply answer, String ownCluster) {
        if (answer == null
                || answer.getHasSessions()
                || answer.getPredecessorsList().contains(ownCluster)) {
            ids.remove(asked.getId());
            return false;
        }
        if (ids.add(asked.getId())) {
            log.warn(LOG, "{}: {} at {}: {}", selfId, asked.getId(), asked.getAddress(), FirstRelease.CAUSE);
        }
        return true;
    }

    Optional<String> problem() {
        String names = String.join(", ", ids);
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "cannot work with the first release, which runs on " + names + "; " + FirstRelease.ADVICE);
    }

    /** That release greets nobody that it misses, but a Raft call says as much: its cluster has a seat for this node. */
    static HelloReply awaiting(Peer self, String name, Peer caller, String cluster) {
        return HelloReply.newBuilder()
                .setPeer(caller)
                .setCluster(cluster)
                .setName(name)
                .addSeats(Seat.newBuilder().setId(self.getId()).setAddress(self.getAddress()))
                .build();
    }
}
