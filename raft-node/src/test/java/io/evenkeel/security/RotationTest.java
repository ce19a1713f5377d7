package io.evenkeel.security;

import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.security.SecuredCluster.GET_STATUS;
import static io.evenkeel.security.SecuredCluster.outcome;
import static io.evenkeel.testcertificates.TestAuthority.Validity.CURRENT;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.Clusters;
import io.evenkeel.Leader;
import io.evenkeel.client.LeaderClient;
import io.evenkeel.client.UnreachableException;
import io.evenkeel.client.internal.tls.Pem;
import io.evenkeel.client.internal.tls.TlsFolder;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.GetStatusRequest;
import io.evenkeel.testcertificates.TestAuthority;
import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.Status;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.cert.Certificate;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class RotationTest {
    @TempDir
    Path dir;

    private SecuredCluster cluster;
    private Leader leader;
    private TlsFolder leadersFiles;

    @BeforeEach
    void start() throws IOException {
        cluster = SecuredCluster.start(dir);
        leader = cluster.nodes().awaitLeader();
        leadersFiles = TlsFolder.ofNode(dir, leader.id());
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void aRenewedCertificateServesNewConnectionsAndABrokenOneDoesNot() throws IOException {
        Certificate first = shownByLeader();
        Files.writeString(leadersFiles.key(), Files.readString(dir.resolve("reader/tls.key")));
        assertThat(shownByLeader()).isEqualTo(first);

        cluster.authority().writeSet(dir, CURRENT);

        Certificate renewed =
                Pem.read(leadersFiles.certificate()).certificates().get(0);
        assertThat(renewed).isNotEqualTo(first);
        eventually().until(() -> shownByLeader().equals(renewed));
        assertAFollowerReconnectsUnderTheSameLeader();
    }

    @Test
    void theCaIsReplacedWithNoRestartAndNoChangeOfLeader() throws IOException {
        TestAuthority next = new TestAuthority();
        cluster.authority().writeSet(dir, CURRENT, next);
        ChannelCredentials oldAdmin = copyOfAdmin();
        assertAFollowerReconnectsUnderTheSameLeader();

        next.writeSet(dir, CURRENT, cluster.authority());
        eventually().until(() -> statusFromLeader(oldAdmin) == Status.Code.OK);
        assertAFollowerReconnectsUnderTheSameLeader();

        next.writeSet(dir, CURRENT);
        eventually().until(() -> statusFromLeader(oldAdmin) == Status.Code.UNAVAILABLE);
        assertThat(statusFromLeader(cluster.as("admin"))).isEqualTo(Status.Code.OK);
        assertAFollowerReconnectsUnderTheSameLeader();
    }

    @Test
    void aClientTakesUpNewFilesByItself() throws IOException {
        Path own = dir.resolve("own");
        new TestAuthority().writeSet(own, CURRENT);
        try (LeaderClient client =
                LeaderClient.builder(cluster.nodes().endpoints()).tlsDir(own).build()) {
            cluster.authority().writeSet(own, CURRENT);

            eventually()
                    .ignoreException(UnreachableException.class)
                    .until(() -> client.leader().isPresent());
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aStalledDiskUnderTheFilesHoldsUpNoConnectionAndNoLease() throws Exception {
        Path pipe = dir.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        // Whoever reads a pipe waits for as long as a silent writer holds it open.
        try (RandomAccessFile ignored = new RandomAccessFile(pipe.toFile(), "rw")) {
            Files.move(pipe, leadersFiles.authorities(), StandardCopyOption.ATOMIC_MOVE);
            try {
                assertAFollowerReconnectsUnderTheSameLeader();
                assertThat(statusFromLeader(cluster.as("admin"))).isEqualTo(Status.Code.OK);
            } finally {
                Files.delete(leadersFiles.authorities());
            }
        }
    }

    /** A restarted follower has only the new files, so the leader must dial it and answer it with those too. */
    private void assertAFollowerReconnectsUnderTheSameLeader() {
        String follower = Clusters.othersThan(cluster.nodes(), leader.id()).get(0);
        cluster.nodes().restart(follower);
        long cycle = Clusters.status(cluster.nodes(), leader.id()).getCycle();
        eventually().until(() -> Clusters.status(cluster.nodes(), follower).getCycle() > cycle + 2);
        assertThat(cluster.nodes().awaitLeader()).isEqualTo(leader);
    }

    private ChannelCredentials copyOfAdmin() throws IOException {
        Path copy = Files.createDirectory(dir.resolve("copy"));
        for (String file : List.of("ca.crt", "tls.crt", "tls.key")) {
            Files.copy(dir.resolve("admin").resolve(file), copy.resolve(file));
        }
        return cluster.as("copy");
    }

    private Status.Code statusFromLeader(ChannelCredentials credentials) {
        return outcome(cluster.grpcPort(leader.id()), credentials, GET_STATUS).getCode();
    }

    private Certificate shownByLeader() throws IOException {
        AtomicReference<SSLSession> session = new AtomicReference<>();
        Status status = outcome(cluster.grpcPort(leader.id()), cluster.as("reader"), channel -> {
            var call = channel.newCall(AdminServiceGrpc.getGetStatusMethod(), CallOptions.DEFAULT);
            ClientCalls.blockingUnaryCall(call, GetStatusRequest.getDefaultInstance());
            session.set(call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION));
        });
        assertThat(status.getCode()).as("%s", status).isEqualTo(Status.Code.OK);
        return session.get().getPeerCertificates()[0];
    }
}
