import io.evenkeel.Leader;
import io.evenkeel.internal.disk.Disk;
import io.evenkeel.internal.node.Node;
import io.evenkeel.internal.storage.Recovery;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.SetModeRequest;
import io.evenkeel.proto.v1.SetSettingsRequest;
import io.evenkeel.proto.v1.TransferRequest;
import io.evenkeel.testing.TestCluster;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Has the first release write the clusters beside this file, each with the history and status that it last gave:
 * {@code java -cp ITS-evenkeel.jar WriteClusters.java OUTPUT-DIRECTORY}
 */
public class WriteClusters {
    static TestCluster cluster;
    static Path out;

    public static void main(String[] args) throws Exception {
        out = Path.of(args[0]);
        cluster = TestCluster.start(3, (id, node) -> node
                .members("n1=127.0.0.1:9400,n2=127.0.0.1:9410,n3=127.0.0.1:9420")
                .set("failover-timeout", "3s")
                .set("policy.name", "threshold")
                .set("policy.window", "2")
                .set("policy.back-off", "0s")
                .set("policy.operator-hold", "0s"));
        resign(2);
        if (!cluster.awaitLeader().id().equals("n3")) {
            admin(stub -> stub.transfer(TransferRequest.newBuilder().setTo("n3").build()));
        }
        // n3 is left with entries that are never committed.
        Leader third = cluster.awaitLeader();
        cluster.cutOff("n3");
        cluster.awaitLeaderAfter(third);
        overload();
        crash("no-snapshot", "0.25");
        copy(cluster.dataDir("n3"), out.resolve("no-snapshot/n3"));
        copy(cluster.dataDir("n3"), out.resolve("staggered/n3"));
        cluster.kill("n3");

        // A node takes a snapshot as it stops, and purges its log.
        cluster.heal();
        cluster.awaitLeader();
        admin(stub -> stub.setMode(SetModeRequest.newBuilder().setMode("auto").build()));
        resign(100);
        cluster.restart("n2");
        resign(3);
        cluster.restart("n1");
        resign(1);
        overload();
        admin(stub -> stub.transfer(TransferRequest.getDefaultInstance()));
        crash("staggered", "0.75");
        cluster.close();

        Path survivor = out.resolve("recovered/n1");
        copy(out.resolve("staggered/n1"), survivor);
        Recovery.run(survivor, System.currentTimeMillis());
        Disk.deleteTree(survivor.resolve("set-aside"));
        Files.delete(survivor.resolve("lock"));
    }

    static void resign(int times) {
        for (int i = 0; i < times; i++) {
            Leader leader = cluster.awaitLeader();
            cluster.node(leader.id()).leadership().ifPresent(turn -> turn.resign());
            cluster.awaitLeaderAfter(leader);
        }
    }

    static void overload() {
        Leader leader = cluster.awaitLeader();
        cluster.setLoad(leader.id(), 90);
        cluster.awaitLeaderAfter(leader);
        cluster.setLoad(leader.id(), 10);
    }

    /** Copies n1 and n2 as kill -9 would leave them, while one of them holds the grant. */
    static void crash(String name, String jitter) throws Exception {
        admin(stub -> stub.setMode(SetModeRequest.newBuilder().setMode("advise").build()));
        admin(stub -> stub.setSettings(SetSettingsRequest.newBuilder().putSettings("policy.jitter", jitter).build()));
        Thread.sleep(2_000);
        cluster.awaitLeader();
        cluster.cutOff("n1");
        Thread.sleep(1_000);
        for (String id : List.of("n1", "n2")) {
            copy(cluster.dataDir(id), out.resolve(name).resolve(id));
        }
        Node node = (Node) cluster.node("n1");
        Files.write(out.resolve(name).resolve("history.pb"), node.history().toByteArray());
        Files.write(out.resolve(name).resolve("status.pb"), node.status().toByteArray());
    }

    static void admin(Consumer<AdminServiceGrpc.AdminServiceBlockingStub> call) {
        ManagedChannel channel = Grpc.newChannelBuilder("127.0.0.1:9400", InsecureChannelCredentials.create()).build();
        call.accept(AdminServiceGrpc.newBlockingStub(channel));
        channel.shutdownNow();
    }

    static void copy(Path from, Path to) throws Exception {
        Files.createDirectories(to.getParent());
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.filter(path -> !path.toString().endsWith("lock")).toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        }
    }
}
