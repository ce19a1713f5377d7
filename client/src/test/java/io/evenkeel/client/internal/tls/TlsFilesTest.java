package io.evenkeel.client.internal.tls;

import static java.time.temporal.ChronoUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.evenkeel.client.internal.tls.Authority.Validity;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.NettySslContextChannelCredentials;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsFilesTest {
    private static final Identity N1 = new Identity(Role.NODE, "n1");
    private static final Identity ADMIN = new Identity(Role.ADMIN, "ops");

    private final Instant now = Instant.now();
    private final Validity valid = new Validity(now.minus(9, DAYS), now.plus(9, DAYS));
    private final Validity expired = new Validity(now.minus(9, DAYS), now.minus(1, DAYS));
    private final Authority ours = Authority.create(valid);
    private final Authority other = Authority.create(valid);

    @TempDir
    Path dir;

    @Test
    void aNodeIsKnownByItsIdWhateverAddressItHasMovedTo() throws IOException {
        TlsFolder node = new TlsFolder(dir.resolve("n1"));
        node.write(ours.issue(N1, List.of("10.0.0.1"), valid), bundle(ours));
        TlsFiles admin = TlsFiles.forClient(write(ADMIN, ours, valid, ours).dir());
        try (EchoServer server = new EchoServer(TlsFiles.forNode(node.dir(), "n1"))) {
            assertThat(server.call(admin.channelCredentials("n1"))).isEqualTo("administrator 'ops'");
            assertThat(server.call(admin.channelCredentials())).isEqualTo("administrator 'ops'");
            assertThat(server.call(admin.channelCredentials("n2")))
                    .contains("refused", "expected node 'n2', but the certificate belongs to node 'n1'");
        }
    }

    @Test
    void aClientThatChecksHostNamesConnectsToo() throws IOException {
        try (EchoServer server = serve(ours)) {
            assertThat(server.call(stock(write(ADMIN, ours, valid, ours)))).isEqualTo("administrator 'ops'");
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
            assertThat(server.call(stock(write(ADMIN, ours, expired, ours)))).startsWith("refused");
            TlsFiles foreign =
                    TlsFiles.forClient(write(ADMIN, other, valid, ours, other).dir());
            assertThat(server.call(foreign.channelCredentials())).startsWith("refused");
        }
    }

    @Test
    void aClientRefusesAServerOfAnotherCaOrOneThatIsNoNode() throws IOException {
        TlsFiles admin = TlsFiles.forClient(write(ADMIN, ours, valid, ours).dir());
        try (EchoServer foreign = new EchoServer(
                        TlsFiles.forNode(write(N1, other, valid, ours, other).dir(), "n1"));
                EchoServer impostor = new EchoServer(admin)) {
            assertThat(foreign.call(admin.channelCredentials())).contains("refused", "another CA");
            assertThat(impostor.call(admin.channelCredentials())).startsWith("refused");
        }
    }

    @Test
    void startUpNamesWhatIsWrongWithTheFiles() throws IOException {
        Path node = dir.resolve("n1");
        assertRefused(node, "is not a directory");
        write(N1, ours, expired, ours);
        assertRefused(node, "tls.crt expired at");
        write(N1, ours, new Validity(now.plus(1, DAYS), now.plus(2, DAYS)), ours);
        assertRefused(node, "is not valid until");
        write(N1, ours, valid, other);
        assertRefused(node, "is not accepted by any CA in");
        assertRefused(write(new Identity(Role.NODE, "n2"), ours, valid, ours).dir(), "belongs to node 'n2'");
        assertRefused(write(ADMIN, ours, valid, ours).dir(), "needs OU=evenkeel-node and CN=n1");

        TlsFolder folder = write(N1, ours, valid, ours);
        Files.writeString(folder.key(), Pem.of(other.own().key()));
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
        TlsFolder folder = write(N1, ours, valid, other, ours);
        for (Path file : List.of(folder.authorities(), folder.certificate(), folder.key())) {
            String noted = Files.readString(file).replace("-----BEGIN", "subject=someone\n-----BEGIN");
            Files.writeString(file, "\uFEFF" + noted.replace("\n", "\r\n").strip());
        }
        try (EchoServer server = new EchoServer(TlsFiles.forNode(folder.dir(), "n1"))) {
            assertThat(server.call(TlsFiles.forClient(folder.dir()).channelCredentials()))
                    .isEqualTo("node 'n1'");
        }
    }

    @Test
    void bothEndsUseNewFilesForTheNextConnection() throws IOException {
        TlsFolder client = write(ADMIN, ours, valid, ours);
        ChannelCredentials credentials = TlsFiles.forClient(client.dir()).channelCredentials();
        try (EchoServer server = serve(ours)) {
            assertThat(server.call(credentials)).isEqualTo("administrator 'ops'");
            write(N1, other, valid, other);
            assertThat(server.call(credentials)).startsWith("refused");
            client.write(other.issue(new Identity(Role.READER, "web"), List.of(), valid), bundle(other));
            assertThat(server.call(credentials)).isEqualTo("reader 'web'");
        }
    }

    @Test
    void aHalfWrittenMismatchedOrMissingFileKeepsTheOldOnes() throws IOException {
        ChannelCredentials client = stock(write(ADMIN, ours, valid, ours));
        try (EchoServer server = serve(ours)) {
            TlsFolder node = new TlsFolder(dir.resolve("n1"));
            CertifiedKey next = ours.issue(N1, List.of("127.0.0.1"), valid);
            Files.writeString(node.key(), Pem.of(next.key()));
            assertThat(server.call(client)).isEqualTo("administrator 'ops'");
            Files.writeString(node.certificate(), Pem.of(next.chain()).substring(0, 300));
            assertThat(server.call(client)).isEqualTo("administrator 'ops'");
            String both = Pem.of(bundle(other, ours));
            Files.writeString(node.authorities(), both.substring(0, both.length() - 200));
            assertThat(server.call(client)).isEqualTo("administrator 'ops'");
            Files.delete(node.authorities());
            assertThat(server.call(client)).isEqualTo("administrator 'ops'");
        }
    }

    @Test
    void aWithdrawnCaIsDistrustedEvenWhileThePairIsBroken() throws IOException {
        ChannelCredentials client = stock(write(ADMIN, other, valid, ours));
        try (EchoServer server = serve(ours, other)) {
            assertThat(server.call(client)).isEqualTo("administrator 'ops'");
            Files.writeString(dir.resolve("n1/tls.key"), "");
            Files.writeString(dir.resolve("n1/ca.crt"), Pem.of(bundle(ours)));
            assertThat(server.call(client)).startsWith("refused");
        }
    }

    @Test
    void aClientCannotResumeItsWayPastAWithdrawnCa() throws IOException {
        TlsFolder client = write(ADMIN, other, valid, ours);
        // One context for every connection, so it keeps whatever ticket it is given.
        ChannelCredentials resuming = NettySslContextChannelCredentials.create(GrpcSslContexts.forClient()
                .keyManager(client.certificate().toFile(), client.key().toFile())
                .trustManager(client.authorities().toFile())
                .build());
        try (EchoServer server = serve(ours, other)) {
            assertThat(server.call(resuming)).isEqualTo("administrator 'ops'");
            Files.writeString(dir.resolve("n1/ca.crt"), Pem.of(bundle(ours)));
            assertThat(server.call(resuming)).startsWith("refused");
        }
    }

    private EchoServer serve(Authority... trusted) throws IOException {
        return new EchoServer(TlsFiles.forNode(write(N1, ours, valid, trusted).dir(), "n1"));
    }

    private TlsFolder write(Identity holder, Authority issuer, Validity validity, Authority... trusted)
            throws IOException {
        TlsFolder folder = new TlsFolder(dir.resolve(holder.name()));
        folder.write(issuer.issue(holder, List.of("127.0.0.1"), validity), bundle(trusted));
        return folder;
    }

    /** gRPC's own credentials, which check nothing before they connect. */
    private static ChannelCredentials stock(TlsFolder folder) throws IOException {
        return TlsChannelCredentials.newBuilder()
                .keyManager(folder.certificate().toFile(), folder.key().toFile())
                .trustManager(folder.authorities().toFile())
                .build();
    }

    private static List<X509Certificate> bundle(Authority... authorities) {
        return Arrays.stream(authorities).map(each -> each.own().certificate()).toList();
    }

    private static void assertRefused(Path folder, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TlsFiles.forNode(folder, "n1"))
                .withMessageContaining(cause)
                .withMessageNotContaining("\n");
    }
}
