package io.evenkeel.internal.ratis.server;

import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.evenkeel.EvenkeelException;
import io.evenkeel.internal.ratis.LogEntries;
import io.evenkeel.internal.storage.Recovery;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.state.version.UnsupportedEntryException;
import io.evenkeel.state.version.Versions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnsupportedEntryTest {
    @Test
    void aReplicaStopsAtAnEntryOfANewerVersionAndNoSnapshotCoversIt(@TempDir Path directory) throws IOException {
        try (LoneMember member = new LoneMember(directory)) {
            member.imagineMembers(1, "n");
            member.grants(1);
            var reply = member.append(
                    Entry.newBuilder().setVersion(Versions.CURRENT + 1).build());
            eventually().until(() -> member.failure().contains("with a newer release"));
            assertThat(reply).matches(future -> !future.isDone() || future.isCompletedExceptionally());
        }
        assertThatExceptionOfType(EvenkeelException.class)
                .isThrownBy(() -> Recovery.run(directory, 1))
                .withMessageContainingAll("cannot apply entry", "with a newer release");
    }

    /** A node begins to close as soon as it hears of a failure, so the two can meet. */
    @Test
    void aCloseThatOvertakesTheFailureEnds(@TempDir Path directory) throws IOException {
        LoneMember member = new LoneMember(directory);
        FutureTask<Boolean> close = new FutureTask<>(() -> {
            member.close();
            return true;
        });
        Thread closer = new Thread(close);
        closer.setDaemon(true);
        member.onFailure = () -> {
            closer.start();
            eventually().until(UnsupportedEntryTest::isAnyThreadWaitingForTheUpdater);
        };

        var unused = member.append(
                Entry.newBuilder().setVersion(Versions.CURRENT + 1).build());

        assertThat(close).succeedsWithin(Duration.ofSeconds(30));
    }

    private static boolean isAnyThreadWaitingForTheUpdater() {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> thread.getKey().getState() == Thread.State.WAITING)
                .flatMap(thread -> Arrays.stream(thread.getValue()))
                .anyMatch(frame -> frame.getMethodName().equals("stopAndJoin"));
    }

    @Test
    void bytesThatAreNoEntryAreNotSkipped() {
        LogEntryProto logged = LogEntryProto.newBuilder()
                .setIndex(7)
                .setStateMachineLogEntry(
                        StateMachineLogEntryProto.newBuilder().setLogData(ByteString.copyFrom(new byte[] {-1, -1})))
                .build();
        assertThatExceptionOfType(UnsupportedEntryException.class)
                .isThrownBy(() -> LogEntries.decode(logged))
                .withMessageContaining("entry 7: it cannot be decoded");
    }
}
