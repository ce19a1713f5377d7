package io.evenkeel.benchmarks.rig;

import io.evenkeel.benchmarks.app.JobsApp;
import io.evenkeel.chaos.process.Jvm;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.DrainMemberRequest;
import io.evenkeel.proto.v1.GetStatusRequest;
import io.evenkeel.proto.v1.RestoreMemberRequest;
import io.grpc.ManagedChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Applications with a node inside each. */
public final class EvenkeelFleet extends Fleet {
    private static final double FAIR = 0.8;

    private final Members members;
    private final JobsApp.Work work;
    private final List<String> settings;
    private @Nullable ManagedChannel channel;

    public EvenkeelFleet(Lab lab, int size, int jobs, JobsApp.Work work, List<String> settings) {
        super(lab, size, jobs);
        this.members = new Members(lab, size);
        this.work = work;
        this.settings = settings;
    }

    @Override
    List<String> command(String id) {
        List<String> arguments = new ArrayList<>(List.of(Integer.toString(jobs()), work.name()));
        arguments.addAll(members.settings(id));
        arguments.addAll(settings);
        return Jvm.command(List.of(), JobsApp.class, arguments);
    }

    @Override
    boolean hasItsShare(int held) {
        return held >= (int) (FAIR * jobs() / ids().size());
    }

    /** The Raft leader, whose death takes an election as well. */
    @Override
    public String victim() {
        return admin().getStatus(GetStatusRequest.getDefaultInstance()).getRaftLeader();
    }

    @Override
    public void drain(String id) {
        admin().drainMember(DrainMemberRequest.newBuilder().setId(id).build());
    }

    @Override
    public void restore(String id) {
        admin().restoreMember(RestoreMemberRequest.newBuilder().setId(id).build());
    }

    @Override
    public List<Path> directories() {
        return ids().stream().map(members::dataDir).toList();
    }

    private AdminServiceGrpc.AdminServiceBlockingStub admin() {
        if (channel == null) {
            channel = lab.connect(members.port("n1"));
        }
        return AdminServiceGrpc.newBlockingStub(channel).withWaitForReady().withDeadlineAfter(1, TimeUnit.MINUTES);
    }
}
