package io.evenkeel.internal.ratis.replication;

import static io.evenkeel.Clusters.eventually;

import io.evenkeel.internal.ratis.replication.Rig.Kind;
import io.evenkeel.internal.ratis.replication.Rig.Member;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.server.leader.LogAppender;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Compares Ratis's appender with ours. docs/architecture.md has the command and the figures. */
@EnabledIfSystemProperty(named = "evenkeel.appenders", matches = "true", disabledReason = "a benchmark")
class AppenderBenchmark {
    private static final int COMMITS = 300;

    @Test
    void compare(@TempDir Path scratch) throws Exception {
        for (int round = 0; round < 2; round++) {
            for (Kind kind : Kind.values()) {
                try (Rig rig = new Rig(kind, scratch.resolve("round-" + round))) {
                    Member a = rig.found("abc");
                    System.out.println(kind + " commit to apply: " + latencies(a, rig.member("b")));
                    System.out.println(kind + " idle: " + cost(rig));
                    rig.cutOff.add("c");
                    a.commit();
                    Member b = rig.member("b").elect();
                    b.commit();
                    b.snapshot();
                    // The follower is heard from once, and is then gone again.
                    rig.drops = call -> call.request() instanceof InstallSnapshotRequestProto;
                    rig.cutOff.clear();
                    eventually().until(() -> rig.count("c", InstallSnapshotRequestProto.class) > 0);
                    rig.cutOff.add("c");
                    System.out.println(kind + " down, needs a snapshot: " + cost(rig));
                }
            }
        }
    }

    /** From the leader's applying an entry, when it tells its appender, to the follower's. */
    private static String latencies(Member leader, Member follower) throws Exception {
        LogAppender appender = leader.appenderTo(follower.server.getId().toString());
        long[] micros = new long[COMMITS];
        for (int i = 0; i < COMMITS; i++) {
            CompletableFuture<Long> committed = new CompletableFuture<>();
            CompletableFuture<Long> applied = new CompletableFuture<>();
            follower.machine.onApplied = index -> applied.complete(System.nanoTime());
            leader.machine.onApplied = index -> {
                committed.complete(System.nanoTime());
                if (appender instanceof Appender ours) {
                    ours.announce(index);
                } else {
                    appender.triggerHeartbeat();
                }
            };
            leader.commit();
            micros[i] = (applied.join() - committed.join()) / 1_000;
        }
        leader.machine.onApplied = index -> {};
        Arrays.sort(micros);
        long late = LongStream.of(micros).filter(time -> time > 50_000).count();
        return "median " + micros[COMMITS / 2] + " us, 90 % " + micros[COMMITS * 9 / 10] + " us, " + late + " of "
                + COMMITS + " over 50 ms";
    }

    private static String cost(Rig rig) throws InterruptedException {
        rig.calls.clear();
        long before = appenderCpuNanos();
        Thread.sleep(3_000);
        return rig.count("c", Object.class) + " calls to c and " + (appenderCpuNanos() - before) / 1_000_000
                + " ms of the appenders' CPU in 3 s";
    }

    private static long appenderCpuNanos() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().endsWith("LogAppenderDaemon"))
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
                .sum();
    }
}
