package io.evenkeel.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "cgroup v{0}")
@ValueSource(ints = {1, 2})
class StarvationTest {
    @Parameter
    int version;

    private FakeLinux linux;
    private LongSupplier starvation;
    private long periods;
    private long deniedMillis;

    @BeforeEach
    void liveBelowAGroupWithATenthOfACore(@TempDir Path root) {
        linux = new FakeLinux(root);
        if (version == 1) {
            linux.mountV1("/", "cpu").memberOf("4:cpu:/pod/app");
            linux.quotaV1("cpu/pod", 10_000).quotaV1("cpu/pod/app", -1);
        } else {
            linux.mountV2("/", "").memberOf("0::/pod/app");
            linux.groupV2("pod", "10000 100000", 0).groupV2("pod/app", "max 100000", 0);
        }
        starvation = linux.machine().starvation();
        second(0, 0);
    }

    @Test
    void itIsTimedFromItsFirstThrottledPeriodUntilItEnds() {
        assertThat(second(3, 270)).isEqualTo(300);
        assertThat(second(10, 900)).isEqualTo(1_300);
        assertThat(second(9, 810)).isEqualTo(2_200);
        assertThat(second(0, 0)).isZero();
    }

    @Test
    void burstsWithGapsBetweenThemDoNotAddUp() {
        second(6, 540);
        second(6, 540);
        assertThat(second(6, 540)).isEqualTo(600);
    }

    @Test
    void wantingTwiceTheQuotaIsNotStarving() {
        assertThat(second(10, 100)).isZero();
    }

    @Test
    void kernelThatCountsNoThrottlingShowsNone() {
        second(10, 900);
        linux.cgroupFile(version == 1 ? "cpu/pod/cpu.stat" : "pod/cpu.stat", "usage_usec 1\n");
        assertThat(starvation.getAsLong()).isZero();
    }

    private long second(int throttledPeriods, long millisDenied) {
        periods += throttledPeriods;
        deniedMillis += millisDenied;
        String stat = "nr_periods 9999\nnr_throttled " + periods + "\n";
        if (version == 1) {
            linux.cgroupFile("cpu/pod/cpu.stat", stat + "throttled_time " + deniedMillis * 1_000_000 + "\n");
        } else {
            linux.cgroupFile("pod/cpu.stat", stat + "throttled_usec " + deniedMillis * 1_000 + "\n");
        }
        linux.tick();
        return starvation.getAsLong();
    }
}
