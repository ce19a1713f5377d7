package probe;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.ByteString;
import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.GetLeaderRequest;
import io.evenkeel.proto.v1.GetStatusRequest;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An application with its own gRPC, which it uses for a server beside each node, the resolver and the public API. */
public final class GrpcProbe {
    private GrpcProbe() {}

    public static void main(String[] arguments) throws Exception {
        Map<String, Server> servers = new HashMap<>();
        for (String id : List.of("n1", "n2", "n3")) {
            servers.put(id, serverNamed(id));
        }
        try (NodeProbe probe = new NodeProbe(
                arguments, (id, node) -> node.set("app-address", "127.0.0.1:" + servers.get(id).getPort()))) {
            String options = probe.certificates.map(dir -> "?tls-dir=" + dir.resolve("reader")).orElse("");
            ManagedChannel resolved = Grpc.newChannelBuilder(
                            "evenkeel:///" + probe.cluster.endpoints() + options, InsecureChannelCredentials.create())
                    .build();
            probe.followHandOver(() -> ask(resolved).getNode().equals(probe.leader()));
            resolved.shutdownNow();
            callPublicApi(probe);
        } finally {
            servers.values().forEach(Server::shutdownNow);
        }
    }

    private static void callPublicApi(NodeProbe probe) throws Exception {
        ManagedChannel node = Grpc.newChannelBuilder(probe.cluster.endpoint("n1"), credentials(probe)).build();
        NodeProbe.await("GetLeader", () -> ask(node).getLeader().equals(probe.leader()));
        // Printing a message goes through its descriptors, which parsing does not.
        NodeProbe.await("GetStatus", () -> AdminServiceGrpc.newBlockingStub(node)
                .getStatus(GetStatusRequest.getDefaultInstance())
                .toString()
                .contains("n3"));
        NodeProbe.await("the health service", () -> call(node, "grpc.health.v1.Health/Check", Empty.getDefaultInstance())
                .equals("\u0008\u0001")); // status: SERVING
        // A string in field 4 asks for the file that declares that symbol.
        Message symbol = Empty.parseFrom(
                ByteString.copyFromUtf8("\"\u0019evenkeel.v1.LeaderService"));
        NodeProbe.await("reflection", () -> call(node, "grpc.reflection.v1.ServerReflection/ServerReflectionInfo", symbol)
                .contains("WatchLeader"));
        node.shutdownNow();
    }

    /** The answer's bytes, so that the application needs no classes for the standard services. */
    private static String call(Channel channel, String method, Message request) {
        MethodDescriptor.Marshaller<Message> anyFields = ProtoUtils.<Message>marshaller(Empty.getDefaultInstance());
        MethodDescriptor<Message, Message> descriptor = MethodDescriptor.newBuilder(anyFields, anyFields)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName(method)
                .build();
        return ClientCalls.blockingUnaryCall(
                        channel, descriptor, CallOptions.DEFAULT.withDeadlineAfter(5, SECONDS), request)
                .toByteString()
                .toStringUtf8();
    }

    private static LeaderInfo ask(Channel channel) {
        return LeaderServiceGrpc.newBlockingStub(channel)
                .withDeadlineAfter(5, SECONDS)
                .getLeader(GetLeaderRequest.getDefaultInstance());
    }

    private static ChannelCredentials credentials(NodeProbe probe) throws IOException {
        if (probe.certificates.isEmpty()) {
            return InsecureChannelCredentials.create();
        }
        Path admin = probe.certificates.get().resolve("admin");
        return TlsChannelCredentials.newBuilder()
                .keyManager(admin.resolve("tls.crt").toFile(), admin.resolve("tls.key").toFile())
                .trustManager(admin.resolve("ca.crt").toFile())
                .build();
    }

    /** Stands for the application's own service, and answers with its name. */
    private static Server serverNamed(String id) throws IOException {
        return NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
                .addService(new LeaderServiceGrpc.LeaderServiceImplBase() {
                    @Override
                    public void getLeader(GetLeaderRequest request, StreamObserver<LeaderInfo> answers) {
                        answers.onNext(LeaderInfo.newBuilder().setNode(id).build());
                        answers.onCompleted();
                    }
                })
                .build()
                .start();
    }
}
