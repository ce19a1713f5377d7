package io.evenkeel.cli.certs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.client.LeaderClient;
import io.evenkeel.client.UnreachableException;
import io.evenkeel.client.internal.tls.Identity;
import io.evenkeel.client.internal.tls.Pem;
import io.evenkeel.client.internal.tls.Role;
import io.evenkeel.client.internal.tls.TlsFiles;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class CertificateSetTest {
    @TempDir
    Path dir;

    @TempDir
    Path elsewhere;

    private CertificateSet set;

    @BeforeEach
    void makeSet() throws IOException {
        set = new CertificateSet(dir, Instant.now(), Duration.ofDays(30));
        set.add(Map.of(node("n1"), List.of("n1.example"), node("n2"), List.of("10.0.0.2")));
    }

    @Test
    void theWholeSetOrAnyOneFolderWorks() throws Exception {
        try (TestCluster node = nodeWith(handOut("nodes/n1"))) {
            assertAnswers(node, dir);
            assertAnswers(node, handOut("reader"));
        }
        assertThat(List.of("admin", "reader", "nodes/n2"))
                .map(folder -> Identity.of(Pem.read(dir.resolve(folder).resolve("tls.crt"))
                        .certificates()
                        .get(0)))
                .map(Identity::toString)
                .containsExactly("administrator 'admin'", "reader 'reader'", "node 'n2'");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TlsFiles.forNode(dir, "n3"))
                .withMessageContaining("has no certificate for n3");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void keysAreReadableByTheirOwnerAlone() throws IOException {
        set.trustNextAuthority();
        set.renew(Map.of());
        assertThat(contents().keySet().stream().filter(file -> file.toString().endsWith(".key")))
                .hasSize(6)
                .allSatisfy(key -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
                        .isEqualTo("rw-------"));
    }

    @Test
    void addingANodeOverwritesNothing() throws IOException {
        Map<Path, Pem> before = contents();
        List<CertificateSet.Entry> entries =
                set.add(Map.of(node("n1"), List.of("moved.example"), node("n3"), List.of("10.0.0.3")));
        assertThat(entries.stream().filter(CertificateSet.Entry::isNew).map(CertificateSet.Entry::holder))
                .containsExactly(node("n3"));
        assertThat(contents()).containsAllEntriesOf(before).hasSize(before.size() + 3);
    }

    @Test
    void renewingReplacesEveryPairAndKeepsTheCaAndTheHosts() throws Exception {
        Map<Path, Pem> before = contents();
        set.renew(Map.of(node("n2"), List.of("10.0.0.9")));
        Map<Path, Pem> after = contents();
        before.forEach((file, old) -> assertThat(after.get(file).equals(old))
                .as("%s is kept", file)
                .isEqualTo(file.getFileName().toString().startsWith("ca.")));
        assertThat(after.get(dir.resolve("nodes/n1/tls.crt"))
                        .certificates()
                        .get(0)
                        .getSubjectAlternativeNames())
                .containsExactly(List.of(2, "n1.example"));
        assertThat(after.get(dir.resolve("nodes/n2/tls.crt"))
                        .certificates()
                        .get(0)
                        .getSubjectAlternativeNames())
                .containsExactly(List.of(7, "10.0.0.9"));
    }

    @Test
    void holdersOneStepApartInARotationStillTalkAndTheOldCaEndsDistrusted() throws Exception {
        try (TestCluster node = nodeWith(dir)) {
            assertRotates(node);
        }
    }

    @Test
    void aSetFromTheFirstReleaseTakesANewNodeAndRotates() throws Exception {
        Path released = Path.of("src/test/resources/released-certificates");
        dir = elsewhere.resolve("released");
        try (Stream<Path> files = Files.walk(released)) {
            for (Path file : files.toList()) {
                Files.copy(file, dir.resolve(released.relativize(file)));
            }
        }
        set = new CertificateSet(dir, Instant.now(), Duration.ofDays(30));

        set.add(Map.of(node("n2"), List.of("127.0.0.1")));

        try (TestCluster nodes = TestCluster.start(2, (id, node) -> node.set("tls.dir", dir.toString()))) {
            assertRotates(nodes);
        }
    }

    @Test
    void ourCertificatesPassTheStrictChecksOfOpenssl() throws Exception {
        try {
            assumeTrue(openssl("version").startsWith("OpenSSL 3"), "needs OpenSSL 3");
        } catch (IOException e) {
            abort("needs the openssl command");
        }
        // Late enough that the CA's expiry needs four digits for its year.
        Instant made = Instant.parse("2040-01-01T00:00:00Z");
        new CertificateSet(dir.resolve("set"), made, Duration.ofDays(1))
                .add(Map.of(node("n1"), List.of("n1.example"), node("n2"), List.of("fd00::2")));
        String verify = "verify -x509_strict -attime " + made.getEpochSecond() + " -CAfile set/ca.crt -purpose ";
        assertThat(openssl(verify + "sslserver -verify_hostname n1.example set/nodes/n1/tls.crt"))
                .contains("OK");
        assertThat(openssl(verify + "sslclient -verify_ip fd00::2 set/nodes/n2/tls.crt"))
                .contains("OK");
        assertThat(openssl(verify + "sslclient set/reader/tls.crt")).contains("OK");
        assertThat(openssl("pkey -pubout -in set/admin/tls.key"))
                .isEqualTo(openssl("x509 -pubkey -noout -in set/admin/tls.crt"));
    }

    @Test
    void aStepOutOfOrderOrWithoutTheCaKeyChangesNothing() throws IOException {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> set.switchAuthority(Map.of()))
                .withMessageContaining("--rotate-ca start");
        set.trustNextAuthority();
        Files.delete(dir.resolve("ca.key"));
        Map<Path, Pem> before = contents();
        assertThatIllegalArgumentException()
                .isThrownBy(set::dropOldAuthorities)
                .withMessageContaining("--rotate-ca switch");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> set.add(Map.of(node("n3"), List.of("10.0.0.3"))))
                .withMessageContaining("ca.key is missing");
        assertThat(contents()).isEqualTo(before);
    }

    private void assertRotates(TestCluster nodes) throws Exception {
        Path original = handOut("reader");
        set.trustNextAuthority();
        assertAnswers(nodes, original);

        Path trustingBoth = handOut("reader");
        set.switchAuthority(Map.of());
        awaitRefusal(nodes, original);
        assertAnswers(nodes, trustingBoth);
        Path switched = handOut("reader");

        set.dropOldAuthorities();
        awaitRefusal(nodes, trustingBoth);
        assertAnswers(nodes, switched);
    }

    /** The nodes take a moment to notice their new files. */
    private static void awaitRefusal(TestCluster nodes, Path tlsDir) {
        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            try (LeaderClient client = clientOf(nodes, tlsDir)) {
                assertThatThrownBy(client::leader).isInstanceOf(UnreachableException.class);
            }
        });
    }

    private static TestCluster nodeWith(Path tlsDir) {
        return TestCluster.start(1, (id, node) -> node.set("tls.dir", tlsDir.toString()));
    }

    private static void assertAnswers(TestCluster nodes, Path tlsDir) throws Exception {
        try (LeaderClient client = clientOf(nodes, tlsDir)) {
            assertThat(client.awaitLeader(Duration.ofMinutes(1)).id()).isIn(nodes.ids());
        }
    }

    private static LeaderClient clientOf(TestCluster nodes, Path tlsDir) {
        return LeaderClient.builder(nodes.endpoints()).tlsDir(tlsDir).build();
    }

    private String openssl(String arguments) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(("openssl " + arguments).split(" "));
        Process process =
                command.directory(dir.toFile()).redirectErrorStream(true).start();
        String output = process.inputReader().lines().collect(Collectors.joining("\n"));
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    private Path handOut(String folder) throws IOException {
        Path copy = Files.createTempDirectory(elsewhere, "copy");
        for (String name : List.of("ca.crt", "tls.crt", "tls.key")) {
            Files.copy(dir.resolve(folder).resolve(name), copy.resolve(name));
        }
        return copy;
    }

    private Map<Path, Pem> contents() throws IOException {
        try (Stream<Path> files = Files.walk(dir)) {
            return files.filter(Files::isRegularFile).collect(Collectors.toMap(file -> file, Pem::read));
        }
    }

    private static Identity node(String id) {
        return new Identity(Role.NODE, id);
    }
}
