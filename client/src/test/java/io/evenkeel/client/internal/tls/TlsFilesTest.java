package io.evenkeel.client.internal.tls;

import static io.evenkeel.testcertificates.TestAuthority.Validity.CURRENT;
import static io.evenkeel.testcertificates.TestAuthority.Validity.EXPIRED;
import static io.evenkeel.testcertificates.TestAuthority.Validity.NOT_YET;
import static io.evenkeel.testcertificates.TestAuthority.pemOf;
import static io.evenkeel.testcertificates.TestAuthority.writeFolder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.evenkeel.testcertificates.TestAuthority;
import io.evenkeel.testcertificates.TestAuthority.Validity;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.NettySslContextChannelCredentials;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsFilesTest {
    private static final Identity N1 = new Identity(Role.NODE, "n1");
    private static final Identity ADMIN = new Identity(Role.ADMIN, "ops");

    private final TestAuthority ours = new TestAuthority();
    private final TestAuthority other = new TestAuthority();

    @TempDir
    Path dir;

    @Test
    void aNodeIsKnownByItsIdWhateverAddressItHasMovedTo() throws IOException {
        TlsFolder node = new TlsFolder(dir.resolve("n1"));
        writeFolder(node.dir(), ours.issue("node", "n1", "10.0.0.1", CURRENT), pemOf(ours));
        TlsFiles admin = TlsFiles.forClient(write(ADMIN, ours, CURRENT, ours).dir());
        try (EchoServer server = new EchoServer(TlsFiles.forNode(node.dir(), "n1"))) {
            assertThat(server.call(admin.channelCredentials("n1"))).isEqualTo("administrator 'ops'");
            assertThat(server.call(admin.channelCredentials())).isEqualTo("administrator 'ops'");
            assertThat(server.call(admin.channelCredentials("n2")))
                    .contains("refused", "expected node 'n2', but the certificate belongs to node 'n1'");
        }
    }

    @Test
    void onlyANodesCertificateCanStandForEveryNode() throws IOException {
        writeFolder(dir.resolve("any-node"), ours.issue("node", "*", CURRENT), pemOf(ours));
        writeFolder(dir.resolve("admin"), ours.issue("admin", "*", CURRENT), pemOf(ours));

        try (EchoServer server = new EchoServer(TlsFiles.forNode(dir, "n1"))) {
            assertThat(server.call(TlsFiles.forNode(dir, "n2").channelCredentials("n1")))
                    .isEqualTo("node '*'");
        }
        assertRefused(dir.resolve("admin"), "belongs to administrator '*'");
    }

    @Test
    void aClientThatChecksHostNamesConnectsToo() throws IOException {
        try (EchoServer server = serve(ours)) {
            assertThat(server.call(stock(write(ADMIN, ours, CURRENT, ours)))).isEqualTo("administrator 'ops'");
        }
    }

    @Test
    void theServerRefusesPlaintextNoCertificateAForeignOneAndAnExpiredOne() throws IOException {
        try (EchoServer server = serve(ours)) {
            assertThat(server.call(InsecureChannelCredentials.create())).startsWith("refused");
            assertThat(server.call(TlsChannelCredentials.newBuilder()
                            .trustManager(dir.resolve("n1/ca.crt").toFile())
                            .build()))
                    .startsWith("refused");
            assertThat(server.call(stock(write(ADMIN, ours, EXPIRED, ours)))).startsWith("refused");
            TlsFiles foreign =
                    TlsFiles.forClient(write(ADMIN, other, CURRENT, ours, other).dir());
            assertThat(server.call(foreign.channelCredentials())).startsWith("refused");
        }
    }

    @Test
    void aClientRefusesAServerOfAnotherCaOrOneThatIsNoNode() throws IOException {
        TlsFiles admin = TlsFiles.forClient(write(ADMIN, ours, CURRENT, ours).dir());
        try (EchoServer foreign = new EchoServer(
                        TlsFiles.forNode(write(N1, other, CURRENT, ours, other).dir(), "n1"));
                EchoServer impostor = new EchoServer(admin)) {
            assertThat(foreign.call(admin.channelCredentials())).contains("refused", "another CA");
            assertThat(impostor.call(admin.channelCredentials())).startsWith("refused");
        }
    }

    @Test
    void startUpNamesWhatIsWrongWithTheFiles() throws IOException {
        Path node = dir.resolve("n1");
        assertRefused(node, "is not a directory");
        write(N1, ours, EXPIRED, ours);
        assertRefused(node, "tls.crt expired at");
        write(N1, ours, NOT_YET, ours);
        assertRefused(node, "is not valid until");
        write(N1, ours, CURRENT, other);
        assertRefused(node, "is not accepted by any CA in");
        assertRefused(write(new Identity(Role.NODE, "n2"), ours, CURRENT, ours).dir(), "belongs to node 'n2'");
        assertRefused(write(ADMIN, ours, CURRENT, ours).dir(), "needs OU=evenkeel-node and CN=n1");

        TlsFolder folder = write(N1, ours, CURRENT, ours);
        Files.writeString(folder.key(), other.issue("node", "n1", CURRENT).getPrivateKeyPEM());
        assertRefused(node, "tls.key is not the key of");
        Files.writeString(folder.key(), "hello");
        assertRefused(node, "holds no PEM block");
        Files.write(folder.key(), new byte[2 << 20]);
        assertRefused(node, "larger than 1 MB");
        Files.delete(folder.key());
        assertRefused(node, "tls.key is missing");
    }

    @Test
    void filesFromWindowsOrWithNotesAroundTheBlocksWork() throws IOException {
        TlsFolder folder = write(N1, ours, CURRENT, other, ours);
        for (Path file : List.of(folder.authorities(), folder.certificate(), folder.key())) {
            String noted = Files.readString(file).replace("-----\n-----BEGIN", "-----\nsubject=someone\n-----BEGIN");
            Files.writeString(file, "\uFEFF" + noted.replace("\n", "\r\n").strip());
        }
        try (EchoServer server = new EchoServer(TlsFiles.forNode(folder.dir(), "n1"))) {
            assertThat(server.call(TlsFiles.forClient(folder.dir()).channelCredentials()))
                    .isEqualTo("node 'n1'");
        }
    }

    @Test
    void filesThatWereIndentedOrJoinedWithNoLineBreakWork() throws IOException {
        TlsFolder folder = write(N1, ours, CURRENT, ours);
        Files.writeString(
                folder.authorities(),
                pemOf(other).strip() + pemOf(ours).indent(2).strip());

        assertThat(Pem.read(folder.authorities()).certificates()).hasSize(2);
    }

    @Test
    void bothEndsUseNewFilesForTheNextConnection() throws IOException {
        TlsFolder client = write(ADMIN, ours, CURRENT, ours);
        TlsFiles files = TlsFiles.forClient(client.dir());
        ChannelCredentials credentials = files.channelCredentials();
        try (EchoServer server = serve(ours)) {
            assertThat(server.call(credentials)).isEqualTo("administrator 'ops'");
            write(N1, other, CURRENT, other);
            assertThat(server.call(credentials)).startsWith("refused");
            writeFolder(client.dir(), other.issue("reader", "web", CURRENT), pemOf(other));
            files.reload();
            assertThat(server.call(credentials)).isEqualTo("reader 'web'");
        }
    }

    @Test
    void aHalfWrittenMismatchedOrMissingFileKeepsTheOldOnes() throws IOException {
        ChannelCredentials client = stock(write(ADMIN, ours, CURRENT, ours));
        try (EchoServer server = serve(ours)) {
            TlsFolder node = new TlsFolder(dir.resolve("n1"));
            X509Bundle next = ours.issue("node", "n1", CURRENT);
            Files.writeString(node.key(), next.getPrivateKeyPEM());
            assertThat(server.call(client)).isEqualTo("administrator 'ops'");
            Files.writeString(node.certificate(), next.getCertificatePEM().substring(0, 300));
            assertThat(server.call(client)).isEqualTo("administrator 'ops'");
            String both = pemOf(other, ours);
            Files.writeString(node.authorities(), both.substring(0, both.length() - 200));
            assertThat(server.call(client)).isEqualTo("administrator 'ops'");
            Files.delete(node.authorities());
            assertThat(server.call(client)).isEqualTo("administrator 'ops'");
        }
    }

    @Test
    void aWithdrawnCaIsDistrustedEvenWhileThePairIsBroken() throws IOException {
        ChannelCredentials client = stock(write(ADMIN, other, CURRENT, ours));
        try (EchoServer server = serve(ours, other)) {
            assertThat(server.call(client)).isEqualTo("administrator 'ops'");
            Files.writeString(dir.resolve("n1/tls.key"), "");
            Files.writeString(dir.resolve("n1/ca.crt"), pemOf(ours));
            assertThat(server.call(client)).startsWith("refused");
        }
    }

    @Test
    void aClientCannotResumeItsWayPastAWithdrawnCa() throws IOException {
        TlsFolder client = write(ADMIN, other, CURRENT, ours);
        // One context for every connection, so it keeps whatever ticket it is given.
        ChannelCredentials resuming = NettySslContextChannelCredentials.create(GrpcSslContexts.forClient()
                .keyManager(client.certificate().toFile(), client.key().toFile())
                .trustManager(client.authorities().toFile())
                .build());
        try (EchoServer server = serve(ours, other)) {
            assertThat(server.call(resuming)).isEqualTo("administrator 'ops'");
            Files.writeString(dir.resolve("n1/ca.crt"), pemOf(ours));
            assertThat(server.call(resuming)).startsWith("refused");
        }
    }

    private EchoServer serve(TestAuthority... trusted) throws IOException {
        return new EchoServer(TlsFiles.forNode(write(N1, ours, CURRENT, trusted).dir(), "n1"));
    }

    private TlsFolder write(Identity holder, TestAuthority issuer, Validity validity, TestAuthority... trusted)
            throws IOException {
        TlsFolder folder = new TlsFolder(dir.resolve(holder.name()));
        String role = holder.role().name().toLowerCase(Locale.ROOT);
        writeFolder(folder.dir(), issuer.issue(role, holder.name(), validity), pemOf(trusted));
        return folder;
    }

    /** gRPC's own credentials, which check nothing before they connect. */
    private static ChannelCredentials stock(TlsFolder folder) throws IOException {
        return TlsChannelCredentials.newBuilder()
                .keyManager(folder.certificate().toFile(), folder.key().toFile())
                .trustManager(folder.authorities().toFile())
                .build();
    }

    private static void assertRefused(Path folder, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TlsFiles.forNode(folder, "n1"))
                .withMessageContaining(cause)
                .withMessageNotContaining("\n");
    }
}
