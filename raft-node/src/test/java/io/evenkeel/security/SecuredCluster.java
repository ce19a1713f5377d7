package io.evenkeel.security;

import io.evenkeel.client.internal.Address;
import io.evenkeel.client.internal.tls.TlsFiles;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.GetStatusRequest;
import io.evenkeel.testcertificates.TestAuthority;
import io.evenkeel.testcertificates.TestAuthority.Validity;
import io.evenkeel.testing.TestCluster;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Three real nodes under mutual TLS, and calls to them that each use a new connection. */
record SecuredCluster(Path dir, TestAuthority authority, TestCluster nodes) implements AutoCloseable {
    static final Consumer<Channel> GET_STATUS =
            channel -> AdminServiceGrpc.newBlockingStub(channel).getStatus(GetStatusRequest.getDefaultInstance());

    static SecuredCluster start(Path dir) throws IOException {
        // A long lease, so that a change of leader can only come from what the test did and not from a busy machine.
        return new SecuredCluster(
                dir,
                certificatesIn(dir),
                TestCluster.start(
                        3, (id, node) -> node.set("tls.dir", dir.toString()).set("failover-timeout", "4s")));
    }

    static TestAuthority certificatesIn(Path dir) throws IOException {
        TestAuthority authority = new TestAuthority();
        authority.writeSet(dir, Validity.CURRENT);
        return authority;
    }

    /** The credentials in one folder of the set, such as {@code reader} or {@code nodes/n2}. */
    ChannelCredentials as(String folder) {
        return TlsFiles.forClient(dir.resolve(folder)).channelCredentials();
    }

    Address grpcPort(String id) {
        return Address.parse(nodes.endpoint(id));
    }

    static Status outcome(Address port, ChannelCredentials credentials, Consumer<Channel> call) {
        ManagedChannel channel = Grpc.newChannelBuilderForAddress(port.host(), port.port(), credentials)
                .build();
        try {
            call.accept(channel);
            return Status.OK;
        } catch (StatusRuntimeException e) {
            return e.getStatus();
        } finally {
            channel.shutdownNow();
        }
    }

    @Override
    public void close() {
        nodes.close();
    }
}
