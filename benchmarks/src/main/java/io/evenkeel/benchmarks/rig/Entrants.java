package io.evenkeel.benchmarks.rig;

import io.evenkeel.state.settings.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The systems and their settings. A peer's servers start when first needed, and all its elections share them. */
public final class Entrants {
    private final Lab lab;
    private final Map<List<String>, Etcd> etcds = new HashMap<>();
    private final Map<Duration, ZooKeeper> zooKeepers = new HashMap<>();

    public Entrants(Lab lab) {
        this.lab = lab;
    }

    public Entrant evenkeel(Duration lease) {
        return evenkeel(lease, 3);
    }

    public Entrant evenkeel(Duration lease, int size) {
        return new Entrant(
                "Evenkeel, " + Durations.format(lease) + " lease",
                lease,
                lease.dividedBy(4),
                () -> new EvenkeelElection(lab, lease, size));
    }

    public List<Entrant> defaults() {
        // Curator asks for 60 s, and the servers allow 20 ticks.
        return List.of(
                etcd("etcd, default", List.of(), EtcdElection.DEFAULT_LEASE),
                curator(
                        "Curator, default",
                        ZooKeeper.DEFAULT_TICK,
                        ZooKeeper.DEFAULT_TICK.multipliedBy(20),
                        Duration.ZERO));
    }

    /** The shortest leases that servers at their defaults grant. */
    public List<Entrant> shortest() {
        Duration session = ZooKeeper.DEFAULT_TICK.multipliedBy(2);
        return List.of(
                etcd("etcd, shortest", List.of(), Duration.ofSeconds(2)),
                curator("Curator, shortest", ZooKeeper.DEFAULT_TICK, session, session));
    }

    /** etcd counts leases in whole seconds, so no tuning goes lower. ZooKeeper's follow its tick. */
    public List<Entrant> tuned(List<Duration> ticks) {
        List<Entrant> tuned = new ArrayList<>();
        tuned.add(etcd("etcd tuned to 30/300ms,", Etcd.TUNED, Duration.ofSeconds(1)));
        for (Duration tick : ticks) {
            Duration session = tick.multipliedBy(2);
            tuned.add(curator(
                    "Curator, ZooKeeper tuned to a " + Durations.format(tick) + " tick,", tick, session, session));
        }
        return tuned;
    }

    private Entrant etcd(String name, List<String> flags, Duration lease) {
        return new Entrant(
                name + " " + lease.toSeconds() + "s lease",
                lease,
                lease.dividedBy(3),
                () -> new EtcdElection(lab, etcdWith(flags), lease));
    }

    private Entrant curator(String name, Duration tick, Duration granted, Duration asked) {
        return new Entrant(
                name + " " + Durations.format(granted) + " session",
                granted,
                granted.dividedBy(3),
                () -> new CuratorElection(lab, zooKeeperWith(tick), asked));
    }

    private synchronized Etcd etcdWith(List<String> flags) throws Exception {
        Etcd etcd = etcds.get(flags);
        if (etcd == null) {
            etcd = new Etcd(lab, flags);
            etcd.awaitLeader();
            etcds.put(flags, etcd);
        }
        return etcd;
    }

    private synchronized ZooKeeper zooKeeperWith(Duration tick) throws Exception {
        ZooKeeper servers = zooKeepers.get(tick);
        if (servers == null) {
            servers = new ZooKeeper(lab, tick, ZooKeeper.DEFAULT_FLAGS);
            servers.awaitAll();
            zooKeepers.put(tick, servers);
        }
        return servers;
    }
}
