package io.evenkeel.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.StoredFiles;
import io.evenkeel.Syncs;
import io.evenkeel.internal.ratis.server.LoneMember;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A lone node is killed just after a grant, and then that entry goes bad. */
class CommittedEntryTest {
    @TempDir
    Path scratch;

    private Path killed;
    private Path stopped;
    private long token;

    @BeforeEach
    void grant() throws IOException {
        stopped = scratch.resolve("stopped");
        try (LoneMember member = new LoneMember(stopped)) {
            member.imagineMembers(1, "n");
            member.grants(2);
            token = member.view().tokens().getLast();
            killed = StoredFiles.copy(stopped, scratch.resolve("killed"));
        }
    }

    @Test
    void itIsDamageAndRecoverGoesOnAboveTheLostToken() throws IOException {
        Path segment = spoilLastEntry(killed);

        StartupCheck startup = Crashed.check(killed);
        assertThat(startup.isDamaged()).isTrue();
        assertThat(startup.refusalWithoutMajority()).hasMessageContaining(segment.getFileName() + " has lost");

        Recovery done = Recovery.run(killed, 0);
        assertThat(done.damage()).isPresent();
        assertThat(done.token()).isGreaterThanOrEqualTo(token);
    }

    @Test
    void itIsDamageAlsoIfNoTraceOfItIsLeft() throws IOException {
        Path segment = StoredFiles.openSegment(killed);
        StoredFiles.truncate(segment, StoredFiles.lastEntry(segment).start());

        assertThat(Crashed.check(killed).isDamaged()).isTrue();
    }

    @Test
    void nothingIsLostIfASnapshotHoldsIt() throws IOException {
        spoilLastEntry(stopped);

        try (LoneMember member = new LoneMember(stopped)) {
            assertThat(member.view().tokens().getLast()).isEqualTo(token);
        }
    }

    @Test
    void theMarkIsSyncedForANewToken() throws Exception {
        try (LoneMember member = new LoneMember(stopped)) {
            assertThat(Syncs.during(stopped, () -> member.grants(1))).endsWith("raft/ID/applied");
        }
    }

    private static Path spoilLastEntry(Path directory) throws IOException {
        Path segment = StoredFiles.openSegment(directory);
        StoredFiles.flip(segment, StoredFiles.lastEntry(segment).end() - 8, 0);
        return segment;
    }
}
