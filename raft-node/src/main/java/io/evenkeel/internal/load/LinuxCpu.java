package io.evenkeel.internal.load;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/** CPU use against the tightest quota or, with none, the use of the cores that this process may run on. */
final class LinuxCpu implements Rates.Measure {
    private final Path root;
    private final CpuAllowance allowance;
    private final LongSupplier clock;
    private final Map<Path, ProcessTimes> unaccounted = new HashMap<>();

    LinuxCpu(Path root, CpuAllowance allowance, LongSupplier clock) {
        this.root = root;
        this.allowance = allowance;
        this.clock = clock;
    }

    /**
     * The share of a quota that is used, plus some of what is left if the host could not supply that. All arguments are
     * in cores.
     */
    private static double shareOf(double used, double quota, double hostIdle) {
        double unavailable = Math.max(0, quota - used - hostIdle);
        return (used + CpuAllowance.HOST_WEIGHT * unavailable) / quota;
    }

    @Override
    public double share(Rates rates) throws UnknownLoad {
        Cores cores = Cores.read(root);
        long nowNanos = clock.getAsLong();
        double busy = rates.of("busy " + cores.name(), cores.busySeconds(), nowNanos);
        double all = rates.of("all " + cores.name(), cores.busySeconds() + cores.idleSeconds(), nowNanos);
        double hostShare = busy / all;
        List<CpuAllowance.Quota> quotas = allowance.quotas(cores.count());
        unaccounted
                .keySet()
                .retainAll(quotas.stream().map(quota -> quota.group().dir()).toList());
        if (quotas.isEmpty()) {
            return hostShare * cores.count() / allowance.stated().orElse((double) cores.count());
        }
        double share = waiting(rates, nowNanos);
        for (CpuAllowance.Quota quota : quotas) {
            share = Math.max(
                    share, shareOf(used(quota.group(), rates), quota.cores(), (1 - hostShare) * cores.count()));
        }
        return share;
    }

    private double used(Cgroup group, Rates rates) throws UnknownLoad {
        Optional<Cgroup> accounting = allowance.cgroups().accounting(group);
        double seconds = accounting.isPresent()
                ? accounting.get().cpuSeconds()
                : unaccounted
                        .computeIfAbsent(group.dir(), dir -> new ProcessTimes())
                        .add(ProcessTimes.read(root, group.processes()));
        // The clock is read beside the counter: a throttled process can be stopped for a while between two files.
        return rates.of(group.dir() + " by " + accounting.map(Cgroup::dir), seconds, clock.getAsLong());
    }

    /** Work that the host starves uses little of its quota, and shows only as time spent waiting. */
    private double waiting(Rates rates, long nowNanos) throws UnknownLoad {
        Optional<Cgroup> own = allowance.ownUnified();
        return own.isEmpty()
                ? 0
                : Pressure.share(own.get().dir().resolve("cpu.pressure"), rates, nowNanos)
                        .orElse(0);
    }
}
