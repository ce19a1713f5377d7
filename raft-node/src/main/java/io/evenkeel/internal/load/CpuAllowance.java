package io.evenkeel.internal.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * How much CPU this process may use on Linux. It is worked out afresh each time, since quotas change.
 *
 * @param stated {@code load.cores}
 */
record CpuAllowance(Cgroups cgroups, Optional<Double> stated) {
    /**
     * How much the host's trouble counts for a node with a quota. The scheduler still gives such a node a fair share of
     * a full host; and counted in full, the host would make every node on it read 100, busy or idle.
     */
    static final double HOST_WEIGHT = 0.5;

    record Quota(Cgroup group, double cores) {}

    /** The quotas on this process's group and its ancestors, less those too large ever to bind on so many cores. */
    List<Quota> quotas(int cores) throws UnknownLoad {
        cgroups.refresh();
        Cgroup own = cgroups.governing("cpu").orElse(null);
        if (own == null) {
            return List.of();
        }
        if (stated.isPresent()) {
            return List.of(new Quota(own, stated.get()));
        }
        List<Quota> quotas = new ArrayList<>();
        for (Cgroup group : own.lineage()) {
            OptionalDouble quota = group.quota();
            if (quota.isPresent() && quota.getAsDouble() < cores) {
                quotas.add(new Quota(group, quota.getAsDouble()));
            }
        }
        return quotas;
    }

    /** The cores that count as full load, on a machine that offers this process so many. */
    double cores(int offered) throws UnknownLoad {
        if (stated.isPresent()) {
            return stated.get();
        }
        return quotas(offered).stream().mapToDouble(Quota::cores).min().orElse(offered);
    }

    /** This process's version 2 group, unless that is the whole machine. Only a group below the top has a type. */
    Optional<Cgroup> ownUnified() {
        return cgroups.unified()
                .filter(group -> group.dir().resolve("cgroup.type").toFile().exists());
    }
}
