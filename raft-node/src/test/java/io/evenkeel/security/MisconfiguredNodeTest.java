package io.evenkeel.security;

import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.evenkeel.Evenkeel;
import io.evenkeel.testcertificates.TestAuthority;
import io.evenkeel.testcertificates.TestAuthority.Validity;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MisconfiguredNodeTest {
    @TempDir
    Path dir;

    @Test
    void aNodeWithAnExpiredOrAnothersCertificateDoesNotStartOrTouchItsDirectory() throws IOException {
        new TestAuthority().writeSet(dir.resolve("old"), Validity.EXPIRED);
        SecuredCluster.certificatesIn(dir.resolve("good"));
        assertDoesNotStart("old", "tls.crt expired at");
        assertDoesNotStart("good/nodes/n2", "belongs to node 'n2'");
        assertDoesNotStart("good/admin", "belongs to administrator 'admin'");
        assertDoesNotStart("absent", "is not a directory");
    }

    @Test
    void nodesOfDifferentCasFoundNothingAndSayWhy() throws IOException {
        SecuredCluster.certificatesIn(dir.resolve("n1"));
        SecuredCluster.certificatesIn(dir.resolve("n2"));
        try (TestCluster cluster = TestCluster.start(
                2, (id, node) -> node.set("tls.dir", dir.resolve(id).toString()))) {
            awaitProblem(cluster.node("n1"), "the certificate of node 'n2' has expired or is from another CA");
        }
    }

    @Test
    void aNodeWithTlsDoesNotFoundAClusterWithOneWithoutAndSaysWhy() throws IOException {
        SecuredCluster.certificatesIn(dir);
        try (TestCluster cluster = TestCluster.start(2, (id, node) -> {
            if (id.equals("n1")) {
                node.set("tls.dir", dir.toString());
            }
        })) {
            awaitProblem(cluster.node("n1"), "n2 at " + cluster.endpoint("n2") + ": it does not speak TLS");
        }
    }

    private static void awaitProblem(Evenkeel node, String cause) {
        eventually()
                .untilAsserted(() -> assertThat(node.problem().orElseThrow()).contains(cause));
        assertThat(node.leader()).isEmpty();
    }

    private void assertDoesNotStart(String tlsDir, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TestCluster.start(
                        1,
                        (id, node) -> node.dataDir(dir.resolve("data"))
                                .set("tls.dir", dir.resolve(tlsDir).toString())))
                .withMessageStartingWith("tls.dir: ")
                .withMessageContaining(cause);
        assertThat(dir.resolve("data")).doesNotExist();
    }
}
