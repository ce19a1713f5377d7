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

class LinuxCpuTest {
    private FakeLinux linux;
    private LoadSource cpu;

    @BeforeEach
    void bootAMachineThatIsAQuarterBusy(@TempDir Path root) {
        linux = new FakeLinux(root).hostBusy(0.7, 0.1, 0.1, 0.1);
        cpu = linux.machine().cpu();
    }

    @Test
    void withNoCgroupsTheMachineCounts() throws Exception {
        assertLoad(25);
    }

    @Test
    void withNoQuotaTheMachineCountsHoweverIdleTheGroupIs() throws Exception {
        linux.mountV2("/", "").memberOf("0::/app").groupV2("app", "max 100000", 0);
        assertLoad(25);
    }

    @Test
    void aVersion2QuotaIsFullLoad() throws Exception {
        linux.mountV2("/", "").memberOf("0::/system.slice/a:b.service");
        linux.groupV2("system.slice/a:b.service", "25000 50000", 0.4);
        assertLoad(80);
    }

    @Test
    void aCgroupNamespaceShowsTheContainerAsTheTop() throws Exception {
        linux.mountV2("/", "").memberOf("0::/").groupV2("", "50000 100000", 0.3);
        assertLoad(60);
    }

    @Test
    void aVersion1QuotaIsFullLoad() throws Exception {
        linux.mountV1("/", "cpu,cpuacct").memberOf("4:cpu,cpuacct:/app", "1:name=systemd:/");
        linux.quotaV1("cpu,cpuacct", -1).quotaV1("cpu,cpuacct/app", 50_000).usageV1("cpu,cpuacct/app", 0.45);
        assertLoad(90);
    }

    @Test
    void dockerOnVersion1MountsOnlyTheContainersOwnGroup() throws Exception {
        linux.mountV1("/docker/abc", "cpu,cpuacct").memberOf("4:cpu,cpuacct:/docker/abc", "0::/docker/abc");
        linux.quotaV1("cpu,cpuacct", 100_000).usageV1("cpu,cpuacct", 0.7);
        assertLoad(70);
    }

    @Test
    void aMixedLayoutTakesTheQuotaFromVersion1() throws Exception {
        linux.mountV1("/", "cpu").mountV1("/", "cpuacct").mountV2("/", "unified");
        linux.memberOf("2:cpuacct:/app", "1:cpu:/app", "0::/");
        linux.quotaV1("cpu/app", 50_000).usageV1("cpuacct/app", 0.2).usageV1("cpuacct", 1);
        assertLoad(40);
    }

    @Test
    void aGroupWithAQuotaButNoAccountingIsMeasuredByItsProcesses() throws Exception {
        linux.mountV1("/", "cpu").mountV1("/", "cpuacct").memberOf("2:cpuacct:/", "1:cpu:/app");
        linux.quotaV1("cpu/app", 50_000).usageV1("cpuacct", 1);
        linux.cgroupFile("cpu/app/cgroup.procs", "10\n99\n").cgroupFile("cpu/app/child/cgroup.procs", "11\n");
        linux.process(10, 0.05).process(11, 0.25).process(12, 0.7);
        assertLoad(60);
    }

    @Test
    void anAncestorsQuotaIsSharedWithItsOtherChildren() throws Exception {
        linux.mountV2("/", "").memberOf("0::/pod/app");
        linux.groupV2("pod", "100000 100000", 0.9).groupV2("pod/app", "50000 100000", 0.1);
        assertLoad(90);
    }

    @Test
    void anAncestorsQuotaBindsUnderVersion1Too() throws Exception {
        linux.mountV1("/", "cpu").mountV1("/", "cpuacct").memberOf("2:cpuacct:/pod/app", "1:cpu:/pod/app");
        linux.quotaV1("cpu/pod", 100_000).quotaV1("cpu/pod/app", -1);
        linux.usageV1("cpuacct/pod", 0.8).usageV1("cpuacct/pod/app", 0.1);
        assertLoad(80);
    }

    @Test
    void aCpusetCountsItsOwnCoresOnly() throws Exception {
        linux.allowCores("0,2");
        assertLoad(40);
    }

    @Test
    void aQuotaLargerThanTheCpusetNeverBinds() throws Exception {
        linux.allowCores("0").mountV2("/", "").memberOf("0::/app").groupV2("app", "200000 100000", 0.7);
        assertLoad(70);
    }

    @Test
    void aChangedQuotaIsNoticed() throws Exception {
        linux.mountV2("/", "").memberOf("0::/app").groupV2("app", "100000 100000", 0.4);
        assertLoad(40);
        linux.groupV2("app", "50000 100000", 0.4).tick();
        assertThat(cpu.load()).isCloseTo(80, within(0.1));
    }

    @Test
    void aMoveToAnotherGroupCostsOneSampleAndNeverMixesTheirCounters() throws Exception {
        linux.mountV2("/", "").memberOf("0::/a");
        linux.groupV2("a", "100000 100000", 0.1).groupV2("b", "100000 100000", 0.6);
        assertLoad(10);
        linux.memberOf("0::/b").tick();
        assertThatExceptionOfType(UnknownLoad.class).isThrownBy(cpu::load);
        linux.tick();
        assertThat(cpu.load()).isCloseTo(60, within(0.1));
    }

    @Test
    void aFullHostRaisesItsContainersButLeavesThemApart() throws Exception {
        linux.hostBusy(1, 1, 1, 1).mountV2("/", "").memberOf("0::/app").groupV2("app", "100000 100000", 0);
        assertLoad(50);
        linux.groupV2("app", "100000 100000", 0.8);
        assertLoad(90);
    }

    @Test
    void aBusyHostThatCanStillSupplyTheQuotaAddsNothing() throws Exception {
        linux.hostBusy(1, 1, 1, 0.4).mountV2("/", "").memberOf("0::/app").groupV2("app", "50000 100000", 0.05);
        assertLoad(10);
    }

    @Test
    void workThatTheHostStarvesShowsAsLoadThoughItUsesLittle() throws Exception {
        linux.hostBusy(1, 1, 1, 1).mountV2("/", "").memberOf("0::/app").groupV2("app", "200000 100000", 0.1);
        linux.pressure("sys/fs/cgroup/app/cpu.pressure", 0.9);
        assertLoad(90);
    }

    @Test
    void statedCoresReplaceTheQuota() throws Exception {
        linux.mountV2("/", "").memberOf("0::/app").groupV2("app", "max 100000", 0.4);
        cpu = linux.machine(Optional.of(0.5)).cpu();
        assertLoad(80);
    }

    @Test
    void whatCannotBeReadIsUnknownAndNeverIdle() {
        linux.mountV2("/", "").memberOf("0::/app").cgroupFile("app/cpu.max", "50000 100000\n");
        assertUnknown("cannot read", "cpu.stat");
        linux.cgroupFile("app/cpu.stat", "");
        assertUnknown("cannot make sense of", "cpu.stat");
        linux.cgroupFile("app/cpu.max", "half\n");
        assertUnknown("cannot make sense of", "cpu.max");
        linux.memberOf("0::/../outside");
        assertUnknown("cannot see cgroup /../outside");
    }

    private void assertLoad(double expected) throws Exception {
        assertThat(linux.measure(cpu)).isCloseTo(expected, within(0.1));
    }

    private void assertUnknown(String... causes) {
        assertThatExceptionOfType(UnknownLoad.class)
                .isThrownBy(() -> linux.measure(cpu))
                .withMessageContainingAll(causes);
    }
}
