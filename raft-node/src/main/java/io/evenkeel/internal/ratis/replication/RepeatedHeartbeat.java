package io.evenkeel.internal.ratis.replication;

import java.util.Optional;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;

/**
 * A heartbeat that Ratis has accepted. On a quiet log the next ones are the very same, and only put off the election, so
 * they are answered without a lock and without Ratis's two changes of thread. No commit rests on such an answer.
 */
record RepeatedHeartbeat(RaftServer.Division raft, AppendEntriesRequestProto request, AppendEntriesReplyProto reply) {
    /** Empty unless a repeat of that request would change nothing. */
    static Optional<RepeatedHeartbeat> of(
            RaftServer.Division raft, AppendEntriesRequestProto request, AppendEntriesReplyProto reply) {
        boolean settled = request.getEntriesCount() == 0
                && reply.getResult() == AppendEntriesReplyProto.AppendResult.SUCCESS
                && reply.getFollowerCommit() >= request.getLeaderCommit();
        return settled ? Optional.of(new RepeatedHeartbeat(raft, request, reply)) : Optional.empty();
    }

    /** Puts off the election, if that is the same request and this node still follows its sender. */
    boolean accepts(AppendEntriesRequestProto next) {
        DivisionInfo info = raft.getInfo();
        return next.equals(request)
                && info.isAlive()
                && info.getCurrentTerm() == request.getLeaderTerm()
                && info.getLeaderId() != null
                && PrivateRatis.resetElectionTimer(raft);
    }
}
