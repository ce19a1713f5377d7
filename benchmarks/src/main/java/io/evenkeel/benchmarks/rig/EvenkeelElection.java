package io.evenkeel.benchmarks.rig;

import io.evenkeel.benchmarks.app.EvenkeelApp;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.chaos.process.Jvm;
import io.evenkeel.chaos.process.Signal;
import io.evenkeel.cli.Main;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.GetHistoryRequest;
import io.evenkeel.proto.v1.SetModeRequest;
import io.evenkeel.proto.v1.TransferRequest;
import io.evenkeel.state.log.MoveOutcomes;
import io.evenkeel.state.settings.Durations;
import io.grpc.ManagedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Applications, as a rule three, each with a node inside. */
public final class EvenkeelElection extends Election {
    /** Turns a node's id and settings into its command line. */
    public interface Launcher {
        List<String> command(String id, List<String> settings);
    }

    private final Members members;
    private final Duration lease;
    private final Launcher launcher;
    private final Map<String, ManagedChannel> channels = new HashMap<>();

    public EvenkeelElection(Lab lab, Duration lease) {
        this(lab, lease, 3);
    }

    public EvenkeelElection(Lab lab, Duration lease, int size) {
        this(lab, lease, size, (id, settings) -> Jvm.command(List.of(), EvenkeelApp.class, settings));
    }

    public EvenkeelElection(Lab lab, Duration lease, Launcher launcher) {
        this(lab, lease, 3, launcher);
    }

    private EvenkeelElection(Lab lab, Duration lease, int size, Launcher launcher) {
        super(lab, size);
        this.members = new Members(lab, size);
        this.lease = lease;
        this.launcher = launcher;
    }

    public int port(String id) {
        return members.port(id);
    }

    public void mode(String mode) {
        admin("n1").setMode(SetModeRequest.newBuilder().setMode(mode).build());
    }

    /** The command that prints the nodes' loads as a trace. */
    public List<String> recorder() {
        return Jvm.command(List.of(), Main.class, List.of("watch", "--csv", "--endpoints", "127.0.0.1:" + port("n2")));
    }

    @Override
    Child launch(String id) {
        List<String> settings = new ArrayList<>(members.settings(id));
        settings.add("failover-timeout=" + Durations.format(lease));
        return startApp("evenkeel", id, launcher.command(id, settings));
    }

    /** Back and forth between n1 and n2. */
    @Override
    void handOver(String leader) {
        String successor = leader.equals("n1") ? "n2" : "n1";
        admin(leader).transfer(TransferRequest.newBuilder().setTo(successor).build());
    }

    /** A frozen node is thawed, which saves starting a JVM. */
    @Override
    public void recover(String id, Signal fault) {
        if (fault == Signal.STOP) {
            child(id).signal(Signal.CONT);
        } else {
            super.recover(id, fault);
        }
    }

    /** An application that has drained cannot tell whether its lease then ran out, but the history can. */
    @Override
    public int leasesLostSince(long nanos) {
        long sinceMillis = System.currentTimeMillis() - (System.nanoTime() - nanos) / 1_000_000;
        long recorded = admin("n3").getHistory(GetHistoryRequest.getDefaultInstance()).getRecordsList().stream()
                .filter(change -> change.getTimeMillis() >= sinceMillis)
                .filter(change -> change.getReason().equals("failover")
                        || change.getOutcome().equals(MoveOutcomes.EXPIRED))
                .count();
        return Math.max((int) recorded, super.leasesLostSince(nanos));
    }

    private AdminServiceGrpc.AdminServiceBlockingStub admin(String id) {
        return AdminServiceGrpc.newBlockingStub(channels.computeIfAbsent(id, each -> lab.connect(port(each))))
                .withDeadlineAfter(30, TimeUnit.SECONDS);
    }
}
