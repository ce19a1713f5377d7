package io.evenkeel.security;

import static io.evenkeel.Clusters.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.codahale.metrics.MetricRegistry;
import io.evenkeel.Clusters;
import io.evenkeel.testcertificates.TestAuthority;
import io.evenkeel.testcertificates.TestAuthority.Validity;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CertificateExpiryTest {
    private final MetricRegistry metrics = new MetricRegistry();

    @TempDir
    Path dir;

    @Test
    void aNodeWarnsAheadIsUnhealthyOnceItsCertificateHasExpiredAndRecoversWithANewOne() throws IOException {
        TestAuthority authority = SecuredCluster.certificatesIn(dir);
        try (TestCluster cluster = TestCluster.start(
                1, (id, node) -> node.set("tls.dir", dir.toString()).metrics(metrics))) {
            cluster.awaitLeader();
            assertThat(gauge("certificate_expiring")).isZero();
            assertThat(gauge("certificate_expiry_timestamp_seconds")
                            - Instant.now().getEpochSecond())
                    .isBetween(8 * 86_400.0, 9 * 86_400.0);

            // A node takes up no certificate that has expired, so each is offered for as long as it lasts.
            eventually()
                    .pollInterval(Duration.ofSeconds(2))
                    .pollDelay(Duration.ZERO)
                    .until(() -> {
                        boolean isTaken = gauge("certificate_expiring") == 1;
                        if (!isTaken) {
                            authority.writeSet(dir, new Validity(Duration.ofDays(-1), Duration.ofSeconds(3)));
                        }
                        return isTaken;
                    });
            assertThat(Clusters.status(cluster, "n1").getWarningsList())
                    .anyMatch(warning -> warning.matches("n1: .*tls.crt expire[sd] at .*; renew it"));
            eventually().until(() -> cluster.node("n1").problem().orElse("").contains("tls.crt expired at"));

            authority.writeSet(dir, Validity.CURRENT);
            eventually().until(() -> cluster.node("n1").problem().isEmpty());
            assertThat(gauge("certificate_expiring")).isZero();
        }
    }

    @Test
    void aCaThatEndsFirstIsWhatTheNodeWarnsOf() throws IOException {
        new TestAuthority(new Validity(-9, 1)).writeSet(dir, Validity.CURRENT, new TestAuthority());
        try (TestCluster cluster = TestCluster.start(1, (id, node) -> node.set("tls.dir", dir.toString()))) {
            assertThat(Clusters.status(cluster, "n1").getWarningsList())
                    .anyMatch(warning -> warning.contains("ca.crt expires at"));
        }
    }

    private double gauge(String name) {
        return metrics.getGauges((key, metric) -> key.endsWith(name)).values().stream()
                .mapToDouble(gauge -> ((Number) gauge.getValue()).doubleValue())
                .findFirst()
                .orElseThrow();
    }
}
