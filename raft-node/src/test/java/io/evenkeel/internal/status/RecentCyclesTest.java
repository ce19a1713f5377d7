package io.evenkeel.internal.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.v1.ClusterStatus;
import org.junit.jupiter.api.Test;

class RecentCyclesTest {
    @Test
    void readerThatIsTooFarBehindGoesOnFromTheOldestThatIsKept() {
        RecentCycles cycles = new RecentCycles();
        for (int cycle = 1; cycle <= 1_000; cycle++) {
            cycles.add(ClusterStatus.newBuilder().setCycle(cycle).build());
        }

        assertThat(cycles.after(0).map(ClusterStatus::getCycle)).contains(1_001L - RecentCycles.KEPT);
        assertThat(cycles.after(990).map(ClusterStatus::getCycle)).contains(991L);
        assertThat(cycles.after(1_000)).isEmpty();
    }

    @Test
    void cyclesThatASnapshotSkippedAreNotTakenForOlderOnes() {
        RecentCycles cycles = new RecentCycles();
        cycles.add(ClusterStatus.newBuilder()
                .setCycle(5)
                .setExplanation("a long one")
                .build());
        cycles.add(ClusterStatus.newBuilder().setCycle(4).build());
        ClusterStatus later =
                ClusterStatus.newBuilder().setCycle(5 + RecentCycles.KEPT).build();
        cycles.add(later);

        assertThat(cycles.after(0)).contains(later);
    }
}
