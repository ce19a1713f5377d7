package io.evenkeel.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.version.Versions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotTest {
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void anyDamageIsRefusedAsDamage(long seed) {
        Log log = Log.led(3);
        log.cycles(20, 10, 20, 30);
        byte[] whole = log.state.snapshot();
        Random random = new Random(seed);
        for (int trial = 0; trial < 300; trial++) {
            // Half the trials aim at the frame.
            int at = random.nextInt(trial % 2 == 0 ? 12 : whole.length);
            byte[] flipped = whole.clone();
            flipped[at] ^= (byte) (1 << random.nextInt(8));
            for (byte[] damaged :
                    List.of(flipped, Arrays.copyOf(whole, at), Arrays.copyOf(whole, whole.length + 1 + at))) {
                assertThatExceptionOfType(SnapshotException.class)
                        .as("seed %d, trial %d", seed, trial)
                        .isThrownBy(() -> ClusterState.restore(damaged))
                        .withMessageStartingWith("the snapshot is damaged: ");
            }
        }
    }

    @Test
    void intactFrameAroundNonsenseIsRefused() {
        assertThatExceptionOfType(SnapshotException.class)
                .isThrownBy(() -> ClusterState.restore(SnapshotFormat.frame(Versions.CURRENT, new byte[] {-1, -1})))
                .withMessageContaining("cannot be decoded");
    }

    @Test
    void snapshotFromANewerReleaseIsRefusedAsSuch() {
        assertThatExceptionOfType(SnapshotException.class)
                .isThrownBy(() -> ClusterState.restore(SnapshotFormat.frame(Versions.CURRENT + 1, new byte[0])))
                .matches(SnapshotException::isFromNewerRelease)
                .withMessageContaining("newer release");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, Limits.MAX_ID_LENGTH - 2})
    void thirtyNodesWithAFullHistoryFitIn400Kilobytes(int prefixLength) {
        String[] ids = IntStream.range(10, 40)
                .mapToObj(i -> "n".repeat(prefixLength) + i)
                .toArray(String[]::new);
        Log log = new Log();
        log.members(ids);
        Arrays.stream(ids).forEach(id -> log.declare(id, profile -> profile));
        for (int turn = 0; turn < 120; turn++) {
            log.cycle(Arrays.stream(ids).map(id -> Log.sample(id, 33.3)).toArray(Sample[]::new));
            log.failOver(ids[turn % ids.length]);
        }
        assertThat(log.view().history()).hasSizeGreaterThan(50);
        assertThat(log.state.snapshot().length).isLessThan(400_000);
    }
}
