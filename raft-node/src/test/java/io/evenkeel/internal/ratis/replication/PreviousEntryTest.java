package io.evenkeel.internal.ratis.replication;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.ratis.server.protocol.TermIndex;
import org.junit.jupiter.api.Test;

class PreviousEntryTest {
    private static final TermIndex SNAPSHOT = TermIndex.valueOf(91, 999);

    @Test
    void theSnapshotOutranksAStaleEntryAtItsIndex() {
        assertThat(PreviousEntry.at(999, TermIndex.valueOf(90, 999), SNAPSHOT, 95))
                .contains(SNAPSHOT);
    }

    @Test
    void belowTheSnapshotOnlyTheLeadersOwnEntriesAreServed() {
        assertThat(PreviousEntry.at(990, TermIndex.valueOf(90, 990), SNAPSHOT, 91))
                .isEmpty();
        assertThat(PreviousEntry.at(990, TermIndex.valueOf(91, 990), SNAPSHOT, 91))
                .contains(TermIndex.valueOf(91, 990));
        assertThat(PreviousEntry.at(-1, null, SNAPSHOT, 91)).isEmpty();
    }

    @Test
    void aboveTheSnapshotTheLogIsTrusted() {
        assertThat(PreviousEntry.at(1_000, TermIndex.valueOf(92, 1_000), SNAPSHOT, 95))
                .contains(TermIndex.valueOf(92, 1_000));
        assertThat(PreviousEntry.at(5, TermIndex.valueOf(1, 5), null, 95)).contains(TermIndex.valueOf(1, 5));
    }
}
