package io.evenkeel;

import static org.awaitility.Awaitility.await;

import io.evenkeel.internal.runtime.Node;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.proto.v1.SetModeRequest;
import io.evenkeel.proto.v1.SetSettingsRequest;
import io.evenkeel.testing.TestCluster;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.awaitility.core.ConditionFactory;

/** What tests ask of a test cluster beyond its public methods. */
public final class Clusters {
    private Clusters() {}

    public static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(60)).pollInterval(Duration.ofMillis(10));
    }

    public static ClusterStatus status(TestCluster cluster, String id) {
        return ((Node) cluster.node(id)).status();
    }

    public static List<HistoryRecord> history(TestCluster cluster, String id) {
        return ((Node) cluster.node(id)).cluster().history();
    }

    /** A job as that node's replica has it; empty of everything if there is no such job. */
    public static JobState job(Evenkeel node, String name) {
        return ((Node) node).cluster().jobs().getOrDefault(name, JobState.getDefaultInstance());
    }

    /** The record that began that turn. */
    public static HistoryRecord startOf(TestCluster cluster, Leader leader) {
        return history(cluster, leader.id()).stream()
                .filter(record -> record.getToken() == leader.token())
                .findFirst()
                .orElseThrow();
    }

    public static List<String> othersThan(TestCluster cluster, String id) {
        return cluster.ids().stream().filter(other -> !other.equals(id)).toList();
    }

    public static List<String> memberIds(TestCluster cluster, String id) {
        return status(cluster, id).getMembersList().stream()
                .map(MemberStatus::getId)
                .toList();
    }

    /** Cycles in a quiet cluster wait for an entry, so it has some written. */
    public static void awaitCycles(TestCluster cluster, String id, int count) {
        long until = status(cluster, id).getCycle() + count;
        eventually().pollInterval(Duration.ofMillis(100)).until(() -> {
            if (cluster.node(id).problem().isEmpty()) {
                writeEntries(cluster, id, 1);
            }
            return status(cluster, id).getCycle() >= until;
        });
    }

    public static <T> T admin(
            TestCluster cluster, String id, Function<AdminServiceGrpc.AdminServiceBlockingStub, T> call) {
        ManagedChannel channel = connect(cluster, id);
        try {
            return call.apply(AdminServiceGrpc.newBlockingStub(channel).withDeadlineAfter(60, TimeUnit.SECONDS));
        } finally {
            channel.shutdownNow();
        }
    }

    /** Has so many entries logged that change nothing, and returns how many were before the first failure. */
    public static int writeEntries(TestCluster cluster, String id, int count) {
        SetModeRequest same = SetModeRequest.newBuilder()
                .setMode(status(cluster, id).getMode())
                .build();
        return repeat(cluster, id, count, stub -> stub.setMode(same));
    }

    /** Likewise with every setting in each entry, so that about a hundred fill a segment of the log. */
    public static int writeLargeEntries(TestCluster cluster, String id, int count) {
        SetSettingsRequest same = SetSettingsRequest.newBuilder()
                .putAllSettings(status(cluster, id).getSettingsMap())
                .build();
        return repeat(cluster, id, count, stub -> stub.setSettings(same));
    }

    private static int repeat(
            TestCluster cluster, String id, int count, Consumer<AdminServiceGrpc.AdminServiceBlockingStub> change) {
        return admin(cluster, id, stub -> {
            for (int written = 0; written < count; written++) {
                try {
                    change.accept(stub);
                } catch (StatusRuntimeException e) {
                    return written;
                }
            }
            return count;
        });
    }

    public static ManagedChannel connect(TestCluster cluster, String id) {
        return Grpc.newChannelBuilder(cluster.endpoint(id), InsecureChannelCredentials.create())
                .build();
    }
}
