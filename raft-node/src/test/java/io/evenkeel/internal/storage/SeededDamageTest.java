package io.evenkeel.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.evenkeel.EvenkeelException;
import io.evenkeel.StoredFiles;
import io.evenkeel.StoredFiles.Span;
import io.evenkeel.internal.disk.Disk;
import io.evenkeel.internal.protocol.membership.NodeRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Repeat a run with {@code -Devenkeel.seed=N}, and lengthen it with {@code -Devenkeel.trials=N}. */
class SeededDamageTest {
    private static final long SEED = Long.getLong("evenkeel.seed", new Random().nextLong());
    private static final int TRIALS = Integer.getInteger("evenkeel.trials", 40);
    private static Path original;

    private final Random random = new Random(SEED);

    @TempDir
    Path scratch;

    @BeforeAll
    static void crash(@TempDir Path shared) throws IOException {
        System.out.println("SeededDamageTest: seed " + SEED);
        original = Crashed.write(shared);
    }

    @Test
    void aLastEntryTornAnywhereIsCopiedAndCutOff() throws IOException {
        for (int trial = 0; trial < TRIALS; trial++) {
            Path directory = fresh();
            Path segment = StoredFiles.openSegment(directory);
            Span last = StoredFiles.lastEntry(segment);
            int at = random.nextInt(last.start() + 1, last.end() - Integer.BYTES);
            StoredFiles.unapplyLastEntry(directory);
            switch (trial % 4) {
                case 0 -> StoredFiles.zero(segment, at, last.end());
                case 1 -> StoredFiles.truncate(segment, at);
                case 2 -> StoredFiles.zero(segment, last.start(), at);
                default -> StoredFiles.flip(segment, at, random.nextInt(8));
            }
            byte[] torn = Files.readAllBytes(segment);

            assertThat(Crashed.check(directory).record()).isPresent();

            assertThat(segment).hasSize(last.start());
            assertThat(StoredFiles.contents(directory.resolve("set-aside")).values())
                    .containsExactly(ByteString.copyFrom(torn));
            if (trial < 4) {
                assertThat(Crashed.cyclesAfterStart(directory)).isEqualTo(Crashed.CYCLES - 1);
            }
        }
    }

    @Test
    void oneWrongBitInAnEntryThatOthersFollowIsDamage() throws IOException {
        for (int trial = 0; trial < TRIALS; trial++) {
            Path directory = fresh();
            Path open = StoredFiles.openSegment(directory);
            Path segment = trial % 2 == 0 ? open : pick(StoredFiles.named(directory, "log_\\d+-\\d+"));
            List<Span> entries = StoredFiles.entries(segment);
            Span entry = pick(segment.equals(open) ? entries.subList(0, entries.size() - 1) : entries);
            // A wrong length is the hard case: it can swallow the entries behind it.
            int at = trial % 4 < 2 ? entry.start() + random.nextInt(2) : random.nextInt(entry.start(), entry.end());
            StoredFiles.flip(segment, at, random.nextInt(8));
            Files.delete(StoredFiles.newest(directory, "applied"));

            assertDamaged(directory, segment);
        }
    }

    @Test
    void oneWrongBitInASnapshotOrItsMd5IsDamage() throws IOException {
        for (int trial = 0; trial < TRIALS; trial++) {
            Path directory = fresh();
            Path file = pick(StoredFiles.named(directory, "snapshot.*"));
            StoredFiles.flip(file, random.nextInt((int) Files.size(file)), random.nextInt(8));

            assertDamaged(directory, file);
        }
    }

    @Test
    void losingAnyFileThatHoldsAPromiseIsDamage() throws IOException {
        List<Path> needed = new ArrayList<>(StoredFiles.named(original, "log_.*|raft-meta.*"));
        long snapshot = StoredFiles.lastNumber(StoredFiles.snapshot(original));
        needed.removeIf(file -> file.toString().contains("log_") && StoredFiles.lastNumber(file) <= snapshot);
        Path group = Crashed.group(original);
        needed.addAll(List.of(StoredFiles.snapshot(original), original.resolve("node.properties")));
        needed.addAll(List.of(group.resolve("sm"), group.resolve("current"), group, original.resolve("raft")));
        assertThat(needed).anyMatch(file -> file.getFileName().toString().matches("log_\\d+-\\d+"));
        for (Path lost : needed) {
            Path directory = fresh();
            Disk.deleteTree(directory.resolve(original.relativize(lost)));

            assertThat(Crashed.check(directory).isDamaged())
                    .as("without %s", lost)
                    .isTrue();
        }
    }

    @Test
    void aLogThatEndsCleanlyButTooSoonIsDamage() throws IOException {
        Path directory = fresh();
        Path segment = StoredFiles.openSegment(directory);
        List<Span> entries = StoredFiles.entries(segment);
        StoredFiles.truncate(segment, entries.get(entries.size() - 2).start());

        assertDamaged(directory, segment);
    }

    @Test
    void whateverHappensToAFileTheNodeKeepsItsLogOrGivesUpItsName() throws IOException {
        NodeRecord self = Crashed.check(fresh()).record().orElseThrow();
        for (int trial = 0; trial < 3 * TRIALS; trial++) {
            Path directory = fresh();
            Path file = pick(StoredFiles.under(directory));
            spoil(file);
            Map<Path, ByteString> before = StoredFiles.contents(directory);
            StartupCheck startup;
            try {
                startup = Crashed.check(directory);
            } catch (EvenkeelException e) {
                assertThat(e).hasMessageContaining("has format");
                continue;
            }
            if (startup.isDamaged()) {
                assertThat(StoredFiles.contents(directory)).isEqualTo(before);
            } else {
                assertThat(startup.record()).contains(self);
                assertThat(Crashed.cyclesIn(directory)).as("%s", file).isEqualTo(Crashed.CYCLES);
            }
        }
    }

    private void spoil(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int at = random.nextInt(bytes.length);
        switch (random.nextInt(4)) {
            case 0 -> StoredFiles.flip(file, at, random.nextInt(8));
            case 1 -> StoredFiles.truncate(file, at);
            case 2 -> StoredFiles.zero(file, at, Math.min(bytes.length, at + 4096));
            default -> {
                random.nextBytes(bytes);
                Files.write(file, bytes);
            }
        }
    }

    private static void assertDamaged(Path directory, Path file) throws IOException {
        Map<Path, ByteString> before = StoredFiles.contents(directory);

        StartupCheck startup = Crashed.check(directory);

        assertThat(startup.record()).isEmpty();
        assertThat(startup.refusalWithoutMajority()).hasMessageContaining(file.getFileName() + " ");
        assertThat(StoredFiles.contents(directory)).isEqualTo(before);
    }

    private Path fresh() throws IOException {
        return StoredFiles.copy(original, scratch.resolve("n1"));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
