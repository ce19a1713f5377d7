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
        linux.cgroupFile("pod/memory.stat", "anon 500\ninactive_file 300\nactive_file 0\n");
        assertLoad(linux.machine().memory(), 60);
    }

    @Test
    void aVersion1MemoryLimitCounts() throws Exception {
        linux.mountV1("/", "memory").memberOf("3:memory:/app");
        linux.cgroupFile("memory/memory.limit_in_bytes", "9223372036854771712\n");
        linux.cgroupFile("memory/app/memory.limit_in_bytes", "2000\n");
        linux.cgroupFile("memory/app/memory.usage_in_bytes", "1900\n");
        linux.cgroupFile("memory/app/memory.stat", "inactive_file 5\ntotal_inactive_file 100\ntotal_active_file 0\n");
        assertLoad(linux.machine().memory(), 90);
    }

    @Test
    void cacheThatTheKernelCanDropIsNotMemoryInUse() throws Exception {
        linux.mountV2("/", "").memberOf("0::/app").cgroupFile("app/memory.max", "1000\n");
        linux.cgroupFile("app/memory.current", "1000\n");
        linux.cgroupFile("app/memory.stat", "shmem 50\ninactive_file 100\nactive_file 500\nslab_reclaimable 150\n");
        assertLoad(linux.machine().memory(), 25);
    }

    @Test
    void activeCacheIsNotInUseUnderVersion1Either() throws Exception {
        linux.mountV1("/", "memory").memberOf("3:memory:/app");
        linux.cgroupFile("memory/app/memory.limit_in_bytes", "1000\n");
        linux.cgroupFile("memory/app/memory.usage_in_bytes", "1000\n");
        linux.cgroupFile("memory/app/memory.stat", "active_file 5\ntotal_inactive_file 100\ntotal_active_file 600\n");
        assertLoad(linux.machine().memory(), 30);
    }

    @Test
    void coresThatAreNotOnlineDoNotCount() throws Exception {
        linux.allowCores("0-127").process(PID, 1);
        assertLoad(linux.machine().processCpu(PID), 25);
        linux.mountV2("/", "").memberOf("0::/app").groupV2("app", "800000 100000", 1);
        linux.pressure("proc/pressure/memory", 0.8);
        assertLoad(linux.machine().processCpu(PID), 25);
        assertLoad(linux.machine().stalls(), 80);
    }

    @Test
    void waitingInIoUringBesideAnIdleDiskIsIdle() throws Exception {
        linux.mountV2("/", "").memberOf("0::/app").groupV2("app", "max 100000", 0);
        linux.cgroupFile("app/io.max", "");
        linux.pressure("proc/pressure/io", 0.5).pressure("sys/fs/cgroup/app/io.pressure", 1);
        linux.diskBusy(0.02);
        assertLoad(linux.machine().stalls(), 2);
        assertLoad(linux.machine().io(), 2);
    }

    @Test
    void aBusyDiskCountsOnlyAsFarAsItStallsSomeone() throws Exception {
        linux.pressure("proc/pressure/io", 0.6).diskBusy(0.9);
        assertLoad(linux.machine().stalls(), 60);
    }

    @Test
    void aDiskThatFinishesNothingIsBusy() throws Exception {
        linux.pressure("proc/pressure/io", 0.9).file("proc/diskstats", "8 0 sda 9 0 72 3 5 0 80 4 2 600 7\n");
        assertLoad(linux.machine().stalls(), 90);
    }

    @Test
    void stallsUnderAnIoLimitCountThoughTheDiskIsIdle() throws Exception {
        linux.mountV2("/", "").memberOf("0::/pod/app").groupV2("pod/app", "max 100000", 0);
        linux.cgroupFile("pod/io.max", "254:0 rbps=max wbps=1048576 riops=max wiops=max\n");
        linux.pressure("sys/fs/cgroup/pod/app/io.pressure", 0.8).diskBusy(0.02);
        assertLoad(linux.machine().stalls(), 80);
    }

    @Test
    void stallsCountInFullWhereANetworkFileSystemMayCauseThem() throws Exception {
        linux.mount("/", "data", "nfs4 files:/data rw");
        linux.pressure("proc/pressure/io", 0.8).diskBusy(0.02);
        assertLoad(linux.machine().stalls(), 80);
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
