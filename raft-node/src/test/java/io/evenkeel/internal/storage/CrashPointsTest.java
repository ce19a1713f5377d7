package io.evenkeel.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.evenkeel.StoredFiles;
import io.evenkeel.internal.disk.Disk;
import io.evenkeel.internal.protocol.membership.NodeRecord;
import io.evenkeel.internal.ratis.server.LoneMember;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test lays out the files as a crash half-way through some step leaves them. */
class CrashPointsTest {
    private static Path original;

    @TempDir
    Path scratch;

    private Path directory;
    private Path group;

    @BeforeAll
    static void crash(@TempDir Path shared) throws IOException {
        original = Crashed.write(shared);
    }

    @BeforeEach
    void copy() throws IOException {
        directory = StoredFiles.copy(original, scratch.resolve("n1"));
        group = Crashed.group(directory);
    }

    @Test
    void aSnapshotWrittenWithoutItsMd5GetsOne() throws IOException {
        Path md5 = StoredFiles.newest(directory, ".*\\.md5");
        String expected = Files.readString(md5);
        Path draft = Files.move(md5, md5.resolveSibling(md5.getFileName() + ".tmp"));

        Crashed.check(directory);

        assertThat(md5).hasContent(expected);
        assertThat(draft).doesNotExist();
        assertThat(Crashed.cyclesAfterStart(directory)).isEqualTo(Crashed.CYCLES);
    }

    @Test
    void anInstallThatDiedBetweenItsTwoRenamesIsUndone() throws IOException {
        Files.move(group.resolve("sm"), group.resolve("sm.tmp20260101-000000_000"));
        Files.writeString(
                Files.createDirectories(group.resolve("tmp/snapshot-1")).resolve("snapshot.9_9999"), "half");

        assertThat(Crashed.cyclesAfterStart(directory)).isEqualTo(Crashed.CYCLES);
        assertThat(group.resolve("tmp")).doesNotExist();
    }

    @Test
    void anInstallThatDiedBeforeItEmptiedTheLogIsFinished() throws IOException {
        Path ahead = StoredFiles.copy(original, scratch.resolve("ahead"));
        try (LoneMember member = new LoneMember(ahead)) {
            member.cycles(50, "");
        }
        Path displaced = Files.move(group.resolve("sm"), group.resolve("sm.tmp20260101-000000_000"));
        Files.move(Crashed.group(ahead).resolve("sm"), group.resolve("sm"));
        Files.write(group.resolve("current/raft-meta"), Files.readAllBytes(StoredFiles.newest(ahead, "raft-meta")));

        assertThat(Crashed.cyclesAfterStart(directory)).isEqualTo(Crashed.CYCLES + 50);
        assertThat(displaced).doesNotExist();
    }

    @Test
    void theMembersThatCameWithASnapshotAreKeptIfRatisDidNotGetToSaveThem() throws IOException {
        Path members = group.resolve("current/raft-meta.conf");
        LogEntryProto saved = LogEntryProto.parseFrom(Files.readAllBytes(members));
        byte[] received = saved.toBuilder().clearTerm().setIndex(9_999).build().toByteArray();
        Files.write(group.resolve("received-members"), received);

        assertThat(Crashed.check(directory).isDamaged()).isFalse();
        assertThat(members).hasBinaryContent(received);

        StoredFiles.truncate(members, 0);
        assertThat(Crashed.check(directory).isDamaged()).isFalse();
        assertThat(members).hasBinaryContent(received);
    }

    @Test
    void aPurgeThatLeftAGapBelowTheSnapshotIsFinished() throws IOException {
        Path other = scratch.resolve("other");
        try (LoneMember member = new LoneMember(other)) {
            member.imagineMembers(1, "n");
        }
        Path stale = Files.copy(StoredFiles.openSegment(other), group.resolve("current/log_0-1"));

        assertThat(Crashed.cyclesAfterStart(directory)).isEqualTo(Crashed.CYCLES);
        assertThat(stale).doesNotExist();
    }

    @Test
    void aSegmentThatGotHalfItsHeaderIsEmptyOnThisStartAndTheNext() throws IOException {
        Path open = StoredFiles.openSegment(directory);
        long first = StoredFiles.lastNumber(open);
        long next = first + StoredFiles.entries(open).size();
        Files.move(open, open.resolveSibling("log_" + first + "-" + (next - 1)));
        Files.writeString(open.resolveSibling("log_inprogress_" + next), "Raft\0\0\0\0\0\0");

        assertThat(Crashed.check(directory).isDamaged()).isFalse();
        assertThat(Crashed.cyclesAfterStart(directory)).isEqualTo(Crashed.CYCLES);
    }

    @Test
    void raftFilesOfAFoundingThatWasNeverRecordedAreDiscarded() throws IOException {
        StoredFiles.under(group).stream()
                .filter(file -> !file.endsWith("raft-meta"))
                .forEach(file -> assertThat(file.toFile().delete()).isTrue());
        NodeRecord unfounded = writeUnfoundedRecord();

        assertThat(Crashed.check(directory).record()).contains(unfounded);
        assertThat(group).doesNotExist();
    }

    @Test
    void aRecordFromBeforeTheFoundingBesideARealLogIsDamage() throws IOException {
        writeUnfoundedRecord();

        assertThat(Crashed.check(directory).isDamaged()).isTrue();
        assertThat(Crashed.cyclesIn(directory)).isEqualTo(Crashed.CYCLES);
    }

    @Test
    void settingAsideGoesOnWhereItStopped() throws IOException {
        Map<Path, ByteString> before = StoredFiles.contents(directory);
        Path place = Files.createDirectories(directory.resolve("set-aside/damaged-1"));
        Files.move(directory.resolve("raft"), place.resolve("raft"));

        StartupCheck startup = Crashed.check(directory);
        assertThat(startup.isDamaged()).isTrue();
        startup.setAside();

        assertThat(StoredFiles.contents(place)).isEqualTo(before);
        assertThat(Crashed.check(directory).isDamaged()).isFalse();
    }

    @Test
    void aDiskThatKeepsDamagingFilesIsRefusedInTheEnd() throws IOException {
        for (int round = 0; round < SetAside.MAX_DAMAGED; round++) {
            Files.writeString(directory.resolve("node.properties"), "noise");
            Crashed.check(directory).setAside();
        }
        Files.writeString(directory.resolve("node.properties"), "noise");

        assertThatThrownBy(Crashed.check(directory)::setAside).hasMessageContaining("check the disk");
        assertThat(Disk.list(directory.resolve("set-aside"))).hasSize(SetAside.MAX_DAMAGED);
    }

    @Test
    void aNodeThatKeepsTearingItsLogKeepsStartingButStopsCopying() throws IOException {
        Path segment = StoredFiles.openSegment(directory);
        int end = StoredFiles.lastEntry(segment).end();
        for (int round = 1; round <= SetAside.MAX_TORN + 2; round++) {
            StoredFiles.truncate(segment, end + round);
            StoredFiles.flip(segment, end, 6);

            assertThat(Crashed.check(directory).isDamaged()).isFalse();
            assertThat(segment).hasSize(end);
        }
        assertThat(Disk.list(directory.resolve("set-aside/torn"))).hasSize(SetAside.MAX_TORN);
    }

    @Test
    void aRecoveryThatDiedBeforeItsRecordLeavesTheOldCluster() throws IOException {
        NodeRecord old = Crashed.check(directory).record().orElseThrow();
        Path done = recovered();
        Path stage = Files.move(done.resolve("raft"), directory.resolve("raft.recovered"));

        assertThat(Crashed.check(directory).record()).contains(old);
        assertThat(stage).doesNotExist();
        assertThat(Crashed.cyclesAfterStart(directory)).isEqualTo(Crashed.CYCLES);
    }

    @Test
    void aRecoveryThatDiedAfterItsRecordIsFinished() throws IOException {
        Path done = recovered();
        NodeRecord recovered = Crashed.check(done).record().orElseThrow();
        Files.move(done.resolve("raft"), directory.resolve("raft.recovered"));
        Files.write(directory.resolve("node.properties"), Files.readAllBytes(done.resolve("node.properties")));
        Disk.deleteTree(group.resolve("sm"));

        assertThat(Crashed.check(directory).record()).contains(recovered);
        assertThat(Crashed.cyclesAfterStart(directory)).isEqualTo(Crashed.CYCLES);
    }

    private Path recovered() throws IOException {
        Path done = StoredFiles.copy(original, scratch.resolve("done"));
        Recovery.run(done, 0);
        return done;
    }

    private NodeRecord writeUnfoundedRecord() throws IOException {
        NodeRecord record = NodeRecord.fresh("n1", "127.0.0.1:1");
        try (DataDirectory open = DataDirectory.open(directory)) {
            open.write(record);
        }
        return record;
    }
}
