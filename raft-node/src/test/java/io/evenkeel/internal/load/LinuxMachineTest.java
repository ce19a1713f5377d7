package io.evenkeel.internal.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import io.evenkeel.LoadSource;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinuxMachineTest {
    /** Above the largest pid that Linux gives out, so it has no real descendants. */
    private static final long PID = 5_000_000;

    private FakeLinux linux;

    @BeforeEach
    void boot(@TempDir Path root) {
        linux = new FakeLinux(root);
    }

    @Test
    void theWorseOfMemoryAndIoStallsCounts() throws Exception {
        linux.pressure("proc/pressure/memory", 0.2).pressure("proc/pressure/io", 0.7);
        assertLoad(linux.machine().stalls(), 70);
    }

    @Test
    void underAQuotaTheGroupsStallsCountInFullAndTheHostsByHalf() throws Exception {
        linux.mountV2("/", "").memberOf("0::/app").groupV2("app", "50000 100000", 0);
        linux.pressure("proc/pressure/io", 0.8).pressure("sys/fs/cgroup/app/io.pressure", 0.1);
        assertLoad(linux.machine().stalls(), 40);
        linux.pressure("sys/fs/cgroup/app/io.pressure", 0.75);
        assertLoad(linux.machine().stalls(), 75);
    }

    @Test
    void aKernelThatCountsNoStallsLeavesThemOutUnlessTheyAreWeighted() throws Exception {
        assertLoad(linux.machine().stalls(), 0);
        assertThatExceptionOfType(UnknownLoad.class)
                .isThrownBy(() -> linux.measure(linux.machine().io()))
                .withMessageContaining("psi=1");
    }

    @Test
    void memoryIsTheMachinesUntilAGroupHasALimit() throws Exception {
        linux.mountV2("/", "").memberOf("0::/pod/app").cgroupFile("pod/app/memory.max", "max\n");
        assertLoad(linux.machine().memory(), 20);
        linux.cgroupFile("pod/memory.max", "1000\n").cgroupFile("pod/memory.current", "900\n");
        linux.cgroupFile("pod/memory.stat", "anon 500\ninactive_file 300\nactive_file 100\n");
        assertLoad(linux.machine().memory(), 60);
    }

    @Test
    void aVersion1MemoryLimitCounts() throws Exception {
        linux.mountV1("/", "memory").memberOf("3:memory:/app");
        linux.cgroupFile("memory/memory.limit_in_bytes", "9223372036854771712\n");
        linux.cgroupFile("memory/app/memory.limit_in_bytes", "2000\n");
        linux.cgroupFile("memory/app/memory.usage_in_bytes", "1900\n");
        linux.cgroupFile("memory/app/memory.stat", "inactive_file 5\ntotal_inactive_file 100\n");
        assertLoad(linux.machine().memory(), 90);
    }

    @Test
    void connectionsAreTheEstablishedOnes() throws Exception {
        linux.file("proc/net/snmp", "Ip: A\nIp: 1\nTcp: MaxConn CurrEstab InSegs\nTcp: -1 250 9\n");
        assertThat(linux.machine().connections()).isEqualTo(250);
    }

    @Test
    void aProcessIsMeasuredAgainstTheCoresTheQuotaOrWhatIsStated() throws Exception {
        linux.hostBusy(1, 1, 1, 1).process(PID, 1);
        assertLoad(linux.machine().processCpu(PID), 25);
        linux.mountV2("/", "").memberOf("0::/app").groupV2("app", "200000 100000", 2);
        assertLoad(linux.machine().processCpu(PID), 50);
        assertLoad(linux.machine(Optional.of(1.0)).processCpu(PID), 100);
    }

    private void assertLoad(LoadSource source, double expected) throws Exception {
        assertThat(linux.measure(source)).isCloseTo(expected, within(0.1));
    }
}
