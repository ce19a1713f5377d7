package io.evenkeel.internal.ratis.replication;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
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
    private static final Method RESET_TIMER;
    /** The kind of event that resets the timer and leaves the count of appends under way alone. */
    private static final Object PLAIN_RESET;

    static {
        try {
            Class<?> server = Class.forName(RaftServer.class.getPackageName() + ".impl.RaftServerImpl");
            RESET_TIMER = Arrays.stream(server.getDeclaredMethods())
                    .filter(method -> method.getName().equals("updateLastRpcTime"))
                    .findFirst()
                    .orElseThrow(NoSuchMethodException::new);
            RESET_TIMER.setAccessible(true);
            Field kind = RESET_TIMER.getParameterTypes()[0].getField("REQUEST_VOTE");
            kind.setAccessible(true);
            PLAIN_RESET = kind.get(null);
        } catch (ReflectiveOperationException e) {
            throw unknownRatis(e);
        }
    }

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
        try {
            return next.equals(request)
                    && info.isAlive()
                    && info.getCurrentTerm() == request.getLeaderTerm()
                    && info.getLeaderId() != null
                    && ((Optional<?>) RESET_TIMER.invoke(raft, PLAIN_RESET)).isPresent();
        } catch (ReflectiveOperationException e) {
            throw unknownRatis(e);
        }
    }

    private static LinkageError unknownRatis(ReflectiveOperationException cause) {
        return new LinkageError("this is not the Ratis that Evenkeel was built with", cause);
    }
}
