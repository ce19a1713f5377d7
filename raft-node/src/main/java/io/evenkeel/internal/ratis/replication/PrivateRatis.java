package io.evenkeel.internal.ratis.replication;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.ratis.server.RaftServer;

/** The private parts of Ratis's server that we reach by reflection. */
final class PrivateRatis {
    private static final Field FIRST_ELECTION;
    private static final Method RESET_TIMER;
    /** The kind of event that resets the timer and leaves the count of appends under way alone. */
    private static final Object PLAIN_RESET;

    static {
        try {
            Class<?> server = Class.forName(RaftServer.class.getPackageName() + ".impl.RaftServerImpl");
            FIRST_ELECTION = server.getDeclaredField("firstElectionSinceStartup");
            FIRST_ELECTION.setAccessible(true);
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

    private PrivateRatis() {}

    static void setFirstElection(RaftServer.Division raft, boolean first) {
        try {
            ((AtomicBoolean) FIRST_ELECTION.get(raft)).set(first);
        } catch (ReflectiveOperationException e) {
            throw unknownRatis(e);
        }
    }

    /** Returns false if the server is no follower, and so has no such timer. */
    static boolean resetElectionTimer(RaftServer.Division raft) {
        try {
            return ((Optional<?>) RESET_TIMER.invoke(raft, PLAIN_RESET)).isPresent();
        } catch (ReflectiveOperationException e) {
            throw unknownRatis(e);
        }
    }

    private static LinkageError unknownRatis(ReflectiveOperationException cause) {
        return new LinkageError("this is not the Ratis that Evenkeel was built with", cause);
    }
}
