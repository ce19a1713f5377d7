package io.evenkeel.cli.certs;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.cli.Invocation;
import io.evenkeel.client.internal.tls.Pem;
import io.evenkeel.testing.TestCluster;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CertsCommandTest {
    @TempDir
    Path dir;

    @Test
    void itSaysWhatItMadeAndWhatItKept() {
        assertThat(certs("--members=n1=a:7400,n2=b:7400").out().lines())
                .hasSize(4)
                .allMatch(line -> line.startsWith("made  valid until 2"));
        assertThat(certs("--members=n3=c:7400").out().lines().filter(line -> !line.startsWith("kept")))
                .singleElement()
                .matches(line -> line.startsWith("made") && line.endsWith("n3"));
        assertThat(certs("--renew").out().lines()).hasSize(5).allMatch(line -> line.startsWith("made"));
    }

    @Test
    void eachStepOfARotationNamesTheNextAndTheLastLeavesOnlyTheNewCa() {
        certs("--members=n1=a:7400");
        List<X509Certificate> old = trustedByNode();
        assertThat(certs("--rotate-ca=start").err()).contains("--rotate-ca switch");
        assertThat(trustedByNode()).hasSize(2);
        assertThat(certs("--rotate-ca=switch").err()).contains("--rotate-ca finish");
        assertThat(certs("--rotate-ca=finish").code()).isZero();
        assertThat(trustedByNode()).hasSize(1).isNotEqualTo(old);
    }

    @Test
    void oneCertificateServesEveryNodeAndIsRenewedWithItsHostNames() throws Exception {
        certs("--any-node=evenkeel.jobs.svc,*.evenkeel.jobs.svc");
        assertThat(certs("--renew").out().lines()).hasSize(3).allMatch(line -> line.startsWith("made"));
        Path shared = dir.resolve("certs/any-node");

        assertThat(Pem.read(shared.resolve("tls.crt")).certificates().get(0).getSubjectAlternativeNames())
                .containsExactly(List.of(2, "evenkeel.jobs.svc"), List.of(2, "*.evenkeel.jobs.svc"));
        try (TestCluster cluster = TestCluster.start(3, (id, node) -> node.set("tls.dir", shared.toString()))) {
            String leader = cluster.awaitLeader().id();
            Invocation asked = Invocation.run(
                    "leader", "--endpoints", cluster.endpoint(leader), "--tls-dir", dir.resolve("certs"));
            assertThat(asked.out()).matches("n[123]\n");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--members=../n1=a:7400, is not a valid id",
        "--members=n1=a, has no port",
        "--any-node=evenkeel:7400, give no port",
        "--days=0, out of range",
        "--days=30, give --members",
        "--renew, ca.key is missing",
        "--rotate-ca=finish, ca.key is missing"
    })
    void badInputGetsOneLineAndWritesNothing(String option, String cause) {
        Invocation refused = certs(option);
        assertThat(refused.code()).isEqualTo(2);
        assertThat(refused.err()).contains(cause).hasLineCount(1);
        assertThat(dir).isEmptyDirectory();
    }

    private List<X509Certificate> trustedByNode() {
        return Pem.read(dir.resolve("certs/nodes/n1/ca.crt")).certificates();
    }

    private Invocation certs(String option) {
        return Invocation.run("certs", "--out", dir.resolve("certs"), option);
    }
}
