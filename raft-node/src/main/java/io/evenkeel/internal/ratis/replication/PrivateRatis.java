package io.evenkeel.internal.ratis.replication;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import javax.management.ObjectName;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.util.AwaitForSignal;
import org.apache.ratis.util.JmxRegister;
import org.apache.ratis.util.JvmPauseMonitor;
import org.jspecify.annotations.Nullable;

/** The private parts of Ratis's server that we reach by reflection. */
final class PrivateRatis {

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
            PLAIN_RESET =
                    field(RESET_TIMER.getParameterTypes()[0], "REQUEST_VOTE").get(null);
        } catch (ReflectiveOperationException e) {
            throw unknownRatis(e);
        }
    }

    private PrivateRatis() {}

    static void setFirstElection(RaftServer.Division raft, boolean first) {
        ((AtomicBoolean) get(raft, "firstElectionSinceStartup")).set(first);
    }

    /** Returns false if the server is no follower, and so has no such timer. */
    static boolean resetElectionTimer(RaftServer.Division raft) {
        try {
            return ((Optional<?>) RESET_TIMER.invoke(raft, PLAIN_RESET)).isPresent();
        } catch (ReflectiveOperationException e) {
            throw unknownRatis(e);
        }
    }

    static void setBeanName(RaftServer.Division raft, @Nullable ObjectName name) {
        set(JmxRegister.class, "registeredName", get(raft, "jmxAdapter"), name);
    }

    static JvmPauseMonitor pauseMonitor(RaftServer server) {
        return (JvmPauseMonitor) get(server, "pauseMonitor");
    }

    /** Returns the signal that the thread which applies entries has waited on so far. */
    static AwaitForSignal replaceCommitSignal(RaftServer.Division raft, AwaitForSignal signal) {
        Object updater = ((Supplier<?>) get(get(raft, "state"), "stateMachineUpdater")).get();
        AwaitForSignal old = (AwaitForSignal) get(updater, "awaitForSignal");
        set(updater.getClass(), "awaitForSignal", updater, signal);
        return old;
    }

    private static Object get(Object owner, String name) {
        try {
            return field(owner.getClass(), name).get(owner);
        } catch (ReflectiveOperationException e) {
            throw unknownRatis(e);
        }
    }

    private static void set(Class<?> type, String name, Object owner, @Nullable Object value) {
        try {
            field(type, name).set(owner, value);
        } catch (ReflectiveOperationException e) {
            throw unknownRatis(e);
        }
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static LinkageError unknownRatis(ReflectiveOperationException cause) {
        return new LinkageError("this is not the Ratis that Evenkeel was built with", cause);
    }
}
