package io.evenkeel.internal.load;

import io.evenkeel.LoadSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** Load from /proc and the cgroup file system, both found under {@code root}. */
final class LinuxMachine implements Machine {
    private final Path root;
    private final CpuAllowance allowance;
    private final LongSupplier clock;

    LinuxMachine(Path root, Optional<Double> statedCores, LongSupplier clock) {
        this.root = root;
        this.allowance = new CpuAllowance(new Cgroups(root), statedCores);
        this.clock = clock;
    }

    @Override
    public LoadSource cpu() {
        return Rates.source(new LinuxCpu(root, allowance, clock));
    }

    @Override
    public LoadSource processCpu(long pid) {
        ProcessTimes times = new ProcessTimes();
        return Rates.source(rates -> {
            List<Long> family = new ArrayList<>(List.of(pid));
            ProcessHandle.of(pid).ifPresent(top -> top.descendants().forEach(child -> family.add(child.pid())));
            Map<Long, ProcessTimes.Times> now = ProcessTimes.read(root, family);
            if (!now.containsKey(pid)) {
                throw new UnknownLoad("cannot read the CPU time of process " + pid);
            }
            double used = rates.of("used", times.add(now), clock.getAsLong());
            return used / cores();
        });
    }

    @Override
    public double cores() throws UnknownLoad {
        return allowance.cores(Cores.allowedCount(root));
    }

    @Override
    public LongSupplier starvation() {
        return new Starvation(allowance.cgroups(), clock)::millis;
    }

    @Override
    public LoadSource stalls() {
        DiskActivity disks = new DiskActivity(root, allowance.cgroups());
        return Rates.source(rates -> {
            double hostWeight = hostWeight();
            return Math.max(
                    stalled("memory", hostWeight, rates).orElse(0),
                    stalledOnIo(disks, hostWeight, rates).orElse(0));
        });
    }

    @Override
    public LoadSource memory() {
        return Rates.source(
                rates -> Math.max(stalled("memory", hostWeight(), rates).orElse(0), memoryInUse()));
    }

    @Override
    public LoadSource io() {
        DiskActivity disks = new DiskActivity(root, allowance.cgroups());
        return Rates.source(rates -> stalledOnIo(disks, hostWeight(), rates)
                .orElseThrow(() -> new UnknownLoad("load.weights.io needs /proc/pressure/io; boot Linux with psi=1")));
    }

    @Override
    public long connections() throws UnknownLoad {
        KernelFile snmp = KernelFile.read(root.resolve("proc/net/snmp"));
        // A line of names, then a line of values.
        List<List<String>> tcp = snmp.lines().stream()
                .filter(line -> line.startsWith("Tcp:"))
                .map(line -> KernelFile.split(line, " "))
                .toList();
        if (tcp.size() != 2) {
            throw snmp.malformed();
        }
        return snmp.number(tcp.get(1), tcp.get(0).indexOf("CurrEstab"));
    }

    private double hostWeight() throws UnknownLoad {
        return allowance.quotas(Cores.allowedCount(root)).isEmpty() ? 1 : CpuAllowance.HOST_WEIGHT;
    }

    private OptionalDouble stalledOnIo(DiskActivity disks, double hostWeight, Rates rates) throws UnknownLoad {
        OptionalDouble stalled = stalled("io", hostWeight, rates);
        return stalled.isEmpty()
                ? stalled
                : OptionalDouble.of(disks.confirmed(stalled.getAsDouble(), rates, clock.getAsLong()));
    }

    // An idle group never stalls, however slow the machine's disk is, so the machine's figure counts as well.
    private OptionalDouble stalled(String resource, double hostWeight, Rates rates) throws UnknownLoad {
        long nowNanos = clock.getAsLong();
        OptionalDouble host = Pressure.share(root.resolve("proc/pressure/" + resource), rates, nowNanos);
        Optional<Cgroup> group = allowance.ownUnified();
        OptionalDouble own = group.isEmpty()
                ? OptionalDouble.empty()
                : Pressure.share(group.get().dir().resolve(resource + ".pressure"), rates, nowNanos);
        return host.isEmpty() ? own : OptionalDouble.of(Math.max(hostWeight * host.getAsDouble(), own.orElse(0)));
    }

    private double memoryInUse() throws UnknownLoad {
        KernelFile info = KernelFile.read(root.resolve("proc/meminfo"));
        double host = 1 - (double) info.numberAfter("MemAvailable:") / info.numberAfter("MemTotal:");
        double share = 0;
        double hostWeight = 1;
        for (Cgroup group :
                allowance.cgroups().governing("memory").map(Cgroup::lineage).orElse(List.of())) {
            OptionalLong limit = group.memoryLimitBytes();
            if (limit.isPresent()) {
                share = Math.max(share, (double) group.usedBytes() / limit.getAsLong());
                hostWeight = CpuAllowance.HOST_WEIGHT;
            }
        }
        return Math.max(share, hostWeight * host);
    }
}
