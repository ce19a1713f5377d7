package io.evenkeel.security;

import static io.evenkeel.security.PeerCalls.raw;
import static io.evenkeel.security.PeerCalls.voteFor;
import static io.evenkeel.security.SecuredCluster.GET_STATUS;
import static io.evenkeel.security.SecuredCluster.outcome;
import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.PERMISSION_DENIED;
import static io.grpc.Status.Code.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.Clusters;
import io.evenkeel.Leader;
import io.evenkeel.client.internal.Address;
import io.evenkeel.internal.transport.PeerNames;
import io.evenkeel.proto.internal.Annotate;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Cycle;
import io.evenkeel.proto.internal.Declare;
import io.evenkeel.proto.internal.Expire;
import io.evenkeel.proto.internal.Offer;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.Renew;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.GetLeaderRequest;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.evenkeel.proto.v1.SetSettingsRequest;
import io.evenkeel.testcertificates.TestAuthority;
import io.evenkeel.testcertificates.TestAuthority.Validity;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Status;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.NettySslContextChannelCredentials;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each refusal stands beside the same call made rightly, so that it is the credentials that are refused. */
@Timeout(120)
class RefusalTest {
    private static SecuredCluster cluster;
    private static Leader leader;

    /** The leader, whose ports are tried; a follower, whose certificate is used; and the third node. */
    private static Peer target;

    private static Peer caller;
    private static Peer bystander;
    private static String clusterId;

    @BeforeAll
    static void start(@TempDir Path dir) throws IOException {
        cluster = SecuredCluster.start(dir);
        leader = cluster.nodes().awaitLeader();
        clusterId = Clusters.status(cluster.nodes(), leader.id()).getCluster();
        List<String> followers = Clusters.othersThan(cluster.nodes(), leader.id());
        target = whoIs(leader.id(), followers.get(0));
        caller = whoIs(followers.get(0), leader.id());
        bystander = whoIs(followers.get(1), leader.id());
    }

    @AfterEach
    void nothingRefusedHasMovedTheLeader() {
        assertThat(cluster.nodes().node(leader.id()).leader()).isEqualTo(Optional.of(leader));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aNodesOwnCertificateOpensBothPorts() throws IOException {
        assertBothPorts(certifiedFor(Validity.CURRENT), OK);
    }

    @Test
    void plaintextIsRefused() {
        assertBothPorts(InsecureChannelCredentials.create(), UNAVAILABLE);
    }

    @Test
    void aClientWithNoCertificateIsRefused() throws IOException {
        assertBothPorts(
                TlsChannelCredentials.newBuilder()
                        .trustManager(cluster.dir().resolve("ca.crt").toFile())
                        .build(),
                UNAVAILABLE);
    }

    @Test
    void aCertificateFromAForeignCaIsRefused() throws IOException {
        // A stock client would hold such a certificate back, on seeing which CAs the server accepts. Ours shows it.
        TestAuthority foreign = new TestAuthority();
        TestAuthority.writeFolder(
                cluster.dir().resolve("foreign"),
                foreign.issue("node", caller.getId(), Validity.CURRENT),
                TestAuthority.pemOf(foreign, cluster.authority()));
        assertBothPorts(cluster.as("foreign"), UNAVAILABLE);
    }

    @Test
    void anExpiredCertificateIsRefused() throws IOException {
        assertBothPorts(certifiedFor(Validity.EXPIRED), UNAVAILABLE);
    }

    @Test
    void aReaderReadsButMakesNoOtherCall() {
        ChannelCredentials reader = cluster.as("reader");
        Consumer<Channel> getLeader =
                channel -> LeaderServiceGrpc.newBlockingStub(channel).getLeader(GetLeaderRequest.getDefaultInstance());
        assertThat(outcome(grpcPort(), reader, getLeader).getCode()).isEqualTo(OK);
        assertThat(outcome(grpcPort(), reader, GET_STATUS).getCode()).isEqualTo(OK);
        assertDenied(
                outcome(
                        grpcPort(),
                        reader,
                        raw(LeaderServiceGrpc.getParticipateMethod().getFullMethodName(), new byte[0])),
                "needs an administrator's certificate");
        // Taken from the service's own list, so that a call added later is covered too.
        assertThat(AdminServiceGrpc.getServiceDescriptor().getMethods())
                .filteredOn(method -> !method.getBareMethodName().matches("(Get|Watch).*"))
                .isNotEmpty()
                .allSatisfy(method -> assertDenied(
                        outcome(grpcPort(), reader, raw(method.getFullMethodName(), new byte[0])),
                        "needs an administrator's certificate"));
    }

    @Test
    void anAdministratorChangesTheCluster() {
        SetSettingsRequest change = SetSettingsRequest.newBuilder()
                .putSettings("policy.window", "12")
                .build();
        Status status = outcome(
                grpcPort(),
                cluster.as("admin"),
                channel -> AdminServiceGrpc.newBlockingStub(channel).setSettings(change));
        assertThat(status.getCode()).isEqualTo(OK);
    }

    @Test
    void neitherAReaderNorAnAdministratorOpensTheRaftPort() {
        for (String holder : List.of("reader", "admin")) {
            for (Consumer<Channel> call : List.of(PeerCalls::hello, voteFor(caller))) {
                assertDenied(outcome(raftPort(), cluster.as(holder), from(caller, call)), "only a node's certificate");
            }
        }
    }

    @Test
    void aNodeCannotCallUnderAnothersName() {
        assertSpeaksForAnother(from(bystander, PeerCalls::hello));
        assertSpeaksForAnother(from(bystander, voteFor(bystander)));
        assertSpeaksForAnother(from(caller, voteFor(bystander)));
    }

    @Test
    void aNodeCannotSpeakForAnotherOrForTheRaftLeader() {
        String other = bystander.getId();
        for (Command.Builder command : List.of(
                Command.newBuilder().setRenew(Renew.newBuilder().setNode(other)),
                Command.newBuilder().setOffer(Offer.newBuilder().setNode(other)),
                Command.newBuilder().setRelease(Release.newBuilder().setNode(other)),
                Command.newBuilder().setAnnotate(Annotate.newBuilder().setNode(other)),
                Command.newBuilder().setDeclare(Declare.newBuilder().setPeer(bystander)),
                Command.newBuilder().setExpire(Expire.getDefaultInstance()),
                Command.newBuilder().setCycle(Cycle.getDefaultInstance()))) {
            assertSpeaksForAnother(from(caller, PeerCalls.propose(command)));
        }
    }

    private static void assertBothPorts(ChannelCredentials credentials, Status.Code expected) {
        assertThat(outcome(grpcPort(), credentials, GET_STATUS).getCode()).isEqualTo(expected);
        assertThat(outcome(raftPort(), credentials, from(caller, PeerCalls::hello))
                        .getCode())
                .isEqualTo(expected);
    }

    private static void assertSpeaksForAnother(Consumer<Channel> call) {
        assertDenied(asCaller(call), caller.getId() + " may speak only for itself");
    }

    private static void assertDenied(Status status, String cause) {
        assertThat(status.getCode()).as("%s", status).isEqualTo(PERMISSION_DENIED);
        assertThat(status.getDescription()).contains(cause);
    }

    private static Status asCaller(Consumer<Channel> call) {
        return outcome(raftPort(), cluster.as("nodes/" + caller.getId()), call);
    }

    private static Consumer<Channel> from(Peer claimed, Consumer<Channel> call) {
        return PeerCalls.between(claimed, target, clusterId, call);
    }

    /** A certificate in the caller's name, in a stock client that does not check it first as ours would. */
    private static ChannelCredentials certifiedFor(Validity validity) throws IOException {
        X509Bundle own = cluster.authority().issue("node", caller.getId(), validity);
        return NettySslContextChannelCredentials.create(GrpcSslContexts.forClient()
                .keyManager(own.getKeyPair().getPrivate(), own.getCertificate())
                .trustManager(cluster.dir().resolve("ca.crt").toFile())
                .build());
    }

    private static Peer whoIs(String id, String askerId) {
        Peer asker = PeerNames.parse(askerId + "~unknown", cluster.nodes().endpoint(askerId));
        AtomicReference<Peer> peer = new AtomicReference<>();
        Status status = outcome(
                cluster.grpcPort(id).raft(),
                cluster.as("nodes/" + askerId),
                PeerCalls.between(
                        asker,
                        asker,
                        "",
                        channel -> peer.set(PeerCalls.hello(channel).getPeer())));
        assertThat(status.getCode()).as("%s", status).isEqualTo(OK);
        return peer.get();
    }

    private static Address grpcPort() {
        return cluster.grpcPort(leader.id());
    }

    private static Address raftPort() {
        return grpcPort().raft();
    }
}
