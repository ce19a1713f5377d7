package io.evenkeel.internal.ratis.replication;

import static io.evenkeel.internal.ratis.replication.Requests.append;
import static io.evenkeel.internal.ratis.replication.Requests.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.internal.ratis.replication.Rig.Member;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepeatedHeartbeatTest {
    private static final AppendEntriesRequestProto ENTRY = append(entry(1, 0));
    private static final AppendEntriesRequestProto HEARTBEAT =
            ENTRY.toBuilder().clearEntries().setLeaderCommit(-1).build();

    @Test
    void onlyTheSameHeartbeatOfThePresentLeaderIsAnsweredAgainAndItPutsOffTheElection(@TempDir Path scratch)
            throws IOException {
        try (Rig rig = new Rig(Rig.Kind.GUARDED, scratch)) {
            Member b = rig.start("b", "abc");
            assertThat(after(b, ENTRY)).isEmpty();
            assertThat(after(b, HEARTBEAT.toBuilder().setLeaderCommit(5).build()))
                    .as("a follower that is behind the commit")
                    .isEmpty();

            RepeatedHeartbeat last = after(b, HEARTBEAT).orElseThrow();
            await().pollDelay(Duration.ZERO).until(() -> silentMillis(b) > 50);
            long askedNanos = System.nanoTime();
            assertThat(last.accepts(HEARTBEAT)).isTrue();
            assertThat(silentMillis(b)).isLessThanOrEqualTo((System.nanoTime() - askedNanos) / 1_000_000);
            assertThat(last.accepts(HEARTBEAT.toBuilder().setLeaderCommit(0).build()))
                    .isFalse();

            b.receive(HEARTBEAT.toBuilder().setLeaderTerm(2).build());
            assertThat(last.accepts(HEARTBEAT)).isFalse();
        }
    }

    private static Optional<RepeatedHeartbeat> after(Member follower, AppendEntriesRequestProto request)
            throws IOException {
        return RepeatedHeartbeat.of(follower.raft(), request, follower.receive(request));
    }

    private static long silentMillis(Member follower) throws IOException {
        return follower.raft()
                .getInfo()
                .getRoleInfoProto()
                .getFollowerInfo()
                .getLeaderInfo()
                .getLastRpcElapsedTimeMs();
    }
}
