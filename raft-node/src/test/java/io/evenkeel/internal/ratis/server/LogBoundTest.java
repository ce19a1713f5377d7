package io.evenkeel.internal.ratis.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.StoredFiles;
import io.evenkeel.internal.ratis.files.Preallocation;
import io.evenkeel.state.log.Limits;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Thirty members' state and a full history. {@code -Devenkeel.entries=20000} makes a longer run. */
class LogBoundTest {
    private static final int ENTRIES = Integer.getInteger("evenkeel.entries", 1_200);

    @TempDir
    Path directory;

    @Test
    void thirtyMembersFitInFiveMegabytes() throws IOException {
        assertThat(peakBytes("node-", "")).isLessThan(5_000_000);
    }

    @Test
    void theyStillFitWithTheLongestIdsAndAProblemInEverySample() throws IOException {
        assertThat(peakBytes("n".repeat(Limits.MAX_ID_LENGTH - 2), "x".repeat(Limits.MAX_TEXT_LENGTH)))
                .isLessThan(5_000_000);
    }

    @Test
    void theOpenSegmentHasItsFullLengthAtOnceAlsoAfterARestart() throws IOException {
        for (int start = 0; start < 2; start++) {
            try (LoneMember member = new LoneMember(directory)) {
                member.imagineMembers(3, "n");

                assertThat(StoredFiles.openSegment(directory)).hasSize(Preallocation.SEGMENT_BYTES);
            }
        }
    }

    private long peakBytes(String prefix, String problem) throws IOException {
        long peak = 0;
        try (LoneMember member = new LoneMember(directory)) {
            member.imagineMembers(Limits.MAX_MEMBERS, prefix);
            member.cycles(20, "");
            member.grants(Limits.MAX_HISTORY + 1);
            assertThat(member.view().history().get(0).getNumber()).isGreaterThan(1);
            for (int written = 0; written < ENTRIES; written += 20) {
                member.cycles(20, problem);
                peak = Math.max(peak, StoredFiles.bytes(directory));
            }
            assertThat(StoredFiles.named(directory, "log_0-.*")).isEmpty();
        }
        System.out.printf(
                "30 members, %d entries, problems of %d: at most %d bytes%n", ENTRIES, problem.length(), peak);
        return peak;
    }
}
