package io.evenkeel.client.internal.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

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
        set.add(Map.of("n1", "n1.example", "n2", "10.0.0.2"));
    }

    @Test
    void theWholeSetOrAnyOneFolderWorks() throws IOException {
        try (EchoServer server = new EchoServer(TlsFiles.forNode(dir, "n1"))) {
            assertThat(server.call(TlsFiles.forClient(dir).channelCredentials()))
                    .isEqualTo("administrator 'admin'");
            assertThat(server.call(TlsFiles.forClient(handOut("reader")).channelCredentials()))
                    .isEqualTo("reader 'reader'");
            assertThat(server.call(TlsFiles.forNode(handOut("nodes/n2"), "n2").channelCredentials("n1")))
                    .isEqualTo("node 'n2'");
        }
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
        List<CertificateSet.Entry> entries = set.add(Map.of("n1", "moved.example", "n3", "10.0.0.3"));
        assertThat(entries.stream().filter(CertificateSet.Entry::isNew).map(CertificateSet.Entry::holder))
                .containsExactly(new Identity(Role.NODE, "n3"));
        assertThat(contents()).containsAllEntriesOf(before).hasSize(before.size() + 3);
    }

    @Test
    void renewingReplacesEveryPairAndKeepsTheCaAndTheHosts() throws Exception {
        Map<Path, Pem> before = contents();
        set.renew(Map.of("n2", "10.0.0.9"));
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
    void holdersOneStepApartInARotationStillTalkAndTheOldCaEndsDistrusted() throws IOException {
        try (EchoServer server = new EchoServer(TlsFiles.forNode(dir, "n1"))) {
            TlsFiles original = TlsFiles.forClient(handOut("reader"));
            set.trustNextAuthority();
            assertThat(server.call(original.channelCredentials())).isEqualTo("reader 'reader'");

            TlsFiles trustingBoth = TlsFiles.forClient(handOut("reader"));
            set.switchAuthority(Map.of());
            assertThat(server.call(trustingBoth.channelCredentials())).isEqualTo("reader 'reader'");

            TlsFiles switched = TlsFiles.forClient(handOut("reader"));
            set.dropOldAuthorities();
            assertThat(server.call(switched.channelCredentials())).isEqualTo("reader 'reader'");
            assertThat(server.call(trustingBoth.channelCredentials())).startsWith("refused");
        }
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
                .isThrownBy(() -> set.add(Map.of("n3", "10.0.0.3")))
                .withMessageContaining("ca.key is missing");
        assertThat(contents()).isEqualTo(before);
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
}
