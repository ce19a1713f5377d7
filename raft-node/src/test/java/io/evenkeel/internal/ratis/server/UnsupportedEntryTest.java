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
