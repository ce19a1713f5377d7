package io.evenkeel.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobCostsTest {
    private final JobCosts costs = new JobCosts();
    private double cpu;
    private int readings;

    @Test
    void idleJobIsSeldomReadUntilTheLoadRises() {
        addCpu();
        for (int round = 0; round < 80; round++) {
            assertThat(read(3)).containsExactly(Map.entry("a", 0.0));
        }
        assertThat(readings).isBetween(2, 12);

        cpu = 30;
        assertThat(read(33)).containsEntry("a", 30.0);
        cpu = 20;
        assertThat(read(23)).containsEntry("a", 20.0);
    }

    @Test
    void jobThatWakesOnAFullMachineIsStillFound() {
        addCpu();
        read(100);
        cpu = 30;

        assertThat(Stream.generate(() -> read(100)).limit(8)).contains(Map.of("a", 30.0));
    }

    @Test
    void figureThatHangsThrowsOrIsOutOfRangeCostsOnlyItself() {
        List<Runnable> neverRun = new ArrayList<>();
        costs.addFigure("hangs", () -> 1, neverRun::add);
        costs.addFigure("throws", () -> Double.parseDouble("none"), Runnable::run);
        costs.addFigure("huge", () -> 101, Runnable::run);
        costs.addFigure("sound", () -> 7, Runnable::run);
        read(50);
        read(50);

        assertThat(read(50)).isEqualTo(Map.of("sound", 7.0));
        assertThat(neverRun).hasSize(1);
        costs.remove("sound");
        assertThat(read(50)).isEmpty();
    }

    @Test
    void cpuTimeIsNoPartOfAParticipantsLoad() {
        addCpu();
        Sample.Builder sample = Sample.newBuilder().setLoad(50);

        costs.addTo(sample, false);

        assertThat(sample.getJobCostsMap()).isEmpty();
    }

    private void addCpu() {
        costs.addCpu(
                "a",
                () -> {
                    readings++;
                    return cpu;
                },
                JobCosts.Coverage.PARTIAL);
    }

    private Map<String, Double> read(double load) {
        Sample.Builder sample = Sample.newBuilder().setLoad(load);
        costs.addTo(sample, true);
        return sample.getJobCostsMap();
    }
}
