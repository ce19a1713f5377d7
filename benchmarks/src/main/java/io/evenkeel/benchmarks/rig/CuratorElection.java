package io.evenkeel.benchmarks.rig;

import io.evenkeel.benchmarks.app.CuratorApp;
import io.evenkeel.benchmarks.app.Order;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.chaos.process.Jvm;
import java.time.Duration;
import java.util.List;

/** Two applications with a latch each, in JVMs with the same flags as Evenkeel's applications. */
final class CuratorElection extends Election {
    private final List<String> arguments;

    /** A session of zero is Curator's default. */
    CuratorElection(Lab lab, ZooKeeper servers, Duration session) {
        super(lab, 2);
        String path = "/" + lab.fresh("latch").getFileName();
        arguments = List.of(servers.connectString(), path, Long.toString(session.toMillis()));
    }

    @Override
    Child launch(String id) {
        return startApp("curator", id, Jvm.command(List.of(), CuratorApp.class, arguments));
    }

    @Override
    void handOver(String leader) {
        child(leader).tell(Order.RESIGN.name());
    }
}
