package io.evenkeel.internal.membership;

import io.evenkeel.internal.ratis.server.RaftMember;
import io.evenkeel.internal.storage.NodeRecord;
import io.evenkeel.internal.transport.PeerNames;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Spares a new cluster the wait for an election timeout: the first founder stands as soon as a majority can vote. If
 * that takes long or fails, Raft's own timers elect someone as usual.
 */
final class FirstElection {
    private static final long FIRST_PAUSE_MILLIS = 5;

    private FirstElection() {}

    @SuppressWarnings("FutureReturnValueIgnored") // Raft's timers are the retry.
    static void hasten(NodeRecord founded, Greeter greeter, RaftMember raft, Duration lease)
            throws InterruptedException {
        List<Peer> founders = founded.founders();
        if (!PeerNames.same(founders.get(0), founded.peer())) {
            return;
        }
        List<Peer> unready = new ArrayList<>(founders.subList(1, founders.size()));
        for (long pauseMillis = FIRST_PAUSE_MILLIS; pauseMillis < lease.toMillis() / 8; pauseMillis *= 2) {
            Map<String, HelloReply> answers = greeter.greet(unready).answers();
            if (answers.values().stream().anyMatch(answer -> answer.getTerm() > 0)) {
                return;
            }
            answers.values().stream()
                    .filter(answer -> answer.getCluster().equals(founded.cluster()))
                    .forEach(answer -> unready.removeIf(peer -> PeerNames.same(peer, answer.getPeer())));
            if (2 * unready.size() < founders.size()) {
                raft.requests().standFirst();
                return;
            }
            Thread.sleep(pauseMillis);
        }
    }
}
