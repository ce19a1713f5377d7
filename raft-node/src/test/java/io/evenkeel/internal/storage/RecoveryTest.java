package io.evenkeel.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.evenkeel.StoredFiles;
import io.evenkeel.internal.protocol.membership.NodeRecord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecoveryTest {
    private static Path original;

    private Path directory;

    @BeforeAll
    static void crash(@TempDir Path shared) throws IOException {
        original = Crashed.write(shared);
    }

    @BeforeEach
    void copy(@TempDir Path scratch) throws IOException {
        directory = StoredFiles.copy(original, scratch.resolve("n1"));
    }

    @Test
    void itSavesACopyAndReplaysTheWholeLogUnderANewIdentity() throws IOException {
        NodeRecord old = Crashed.check(directory).record().orElseThrow();
        Map<Path, ByteString> before = StoredFiles.contents(directory);

        Recovery done = Recovery.run(directory, 0);

        NodeRecord now = Crashed.check(directory).record().orElseThrow();
        assertThat(StoredFiles.contents(done.copy())).isEqualTo(before);
        assertThat(done.damage()).isEmpty();
        assertThat(now.cluster()).isNotEqualTo(old.cluster());
        assertThat(now.predecessors()).containsExactly(old.cluster());
        assertThat(now.peer().getIncarnation()).isNotEqualTo(old.peer().getIncarnation());
        assertThat(Crashed.cyclesAfterStart(directory)).isEqualTo(Crashed.CYCLES);
    }

    @Test
    void tokensLeapEachTimeEvenIfTheClockHasGoneBack() throws IOException {
        Recovery first = Recovery.run(directory, 2_000_000_000_000L);
        Recovery second = Recovery.run(directory, 0);

        assertThat(first.token()).isEqualTo(2_000_000_000_000L);
        assertThat(second.token()).isEqualTo(first.token() + (1L << 30));
        assertThat(second.copy()).isNotEqualTo(first.copy());
        assertThat(Crashed.check(directory).record().orElseThrow().predecessors())
                .hasSize(2);
    }

    @Test
    void aDamagedLogIsReplayedUpToTheDamageAndNamed() throws IOException {
        Path segment = StoredFiles.openSegment(directory);
        int lost = StoredFiles.entries(segment).size();
        StoredFiles.flip(segment, StoredFiles.entries(segment).get(0).start() + 9, 0);

        Recovery done = Recovery.run(directory, 0);

        assertThat(done.damage().orElseThrow()).contains(segment.getFileName().toString());
        assertThat(Crashed.cyclesAfterStart(directory)).isEqualTo(Crashed.CYCLES - lost);
    }

    @Test
    void aDamagedSnapshotFallsBackOnTheOlderOne() throws IOException {
        StoredFiles.flip(StoredFiles.snapshot(directory), 20, 0);

        assertThat(Recovery.run(directory, 0).before().history()).hasSize(3);
    }

    @Test
    void withNoStateLeftItRefusesAndChangesNothing() throws IOException {
        for (Path snapshot : StoredFiles.named(directory, "snapshot.*")) {
            StoredFiles.truncate(snapshot, 0);
        }
        Map<Path, ByteString> before = StoredFiles.contents(directory);

        assertThatThrownBy(() -> Recovery.run(directory, 0)).hasMessageContaining("holds nothing to recover");
        assertThat(StoredFiles.contents(directory)).isEqualTo(before);
    }

    @Test
    void aNewerReleasesSnapshotIsRefusedUntouchedEvenBesideDamage() throws IOException {
        Path snapshot = StoredFiles.snapshot(directory);
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(snapshot)).putInt(Integer.BYTES, 999);
        CRC32C crc = new CRC32C();
        crc.update(bytes.array(), 0, bytes.limit() - Integer.BYTES);
        Files.write(
                snapshot,
                bytes.putInt(bytes.limit() - Integer.BYTES, (int) crc.getValue())
                        .array());

        assertRefusedAsNewer();
        StoredFiles.truncate(
                StoredFiles.named(directory, "snapshot\\.\\d+_\\d+").get(0), 5);
        assertRefusedAsNewer();
    }

    @Test
    void aNewerReleasesDirectoryIsRefusedUntouched() throws IOException {
        Files.writeString(directory.resolve("node.properties"), "format=" + (RecordFile.FORMAT + 1) + "\nwho=knows\n");

        assertRefusedAsNewer();
        assertThat(directory.resolve("lock")).doesNotExist();
    }

    private void assertRefusedAsNewer() throws IOException {
        Map<Path, ByteString> before = StoredFiles.contents(directory);
        assertThatThrownBy(() -> Crashed.check(directory)).hasMessageContaining("a newer release");
        assertThatThrownBy(() -> Recovery.run(directory, 0)).hasMessageContaining("a newer release");
        assertThat(StoredFiles.contents(directory)).isEqualTo(before);
    }
}
