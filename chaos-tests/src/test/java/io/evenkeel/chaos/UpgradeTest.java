package io.evenkeel.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import io.evenkeel.chaos.cluster.Admin;
import io.evenkeel.chaos.cluster.Cluster;
import io.evenkeel.chaos.cluster.Release;
import io.evenkeel.chaos.cluster.Waits;
import io.evenkeel.chaos.process.Signal;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.RaiseVersionRequest;
import io.evenkeel.proto.v1.SetModeRequest;
import io.evenkeel.proto.v1.SetSettingsRequest;
import io.evenkeel.state.version.Versions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Real processes go to a made-up release, which adds a command and a setting and changes a policy's arithmetic. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "the proxies need all of 127/8")
class UpgradeTest {
    private static final int NEXT = Versions.CURRENT + 1;
    private static final String NEW_SETTING = "policy.threshold.margin";
    private static final double OLD_THRESHOLD = 5 / Math.sqrt(3);

    private Path directory;
    private Cluster cluster;
    private Release next;
    private long agreedCycle;

    @Test
    void aClusterIsUpgradedUnderFaultsRolledBackInBetweenAndThenRefusesTheOldRelease() throws Exception {
        directory = RealCluster.evidenceFor(getClass());
        Map<String, String> settings = Map.of("policy.name", "threshold", "policy.cycle", "100ms");
        try (Cluster started = new Cluster(3, settings, directory)) {
            cluster = started;
            cluster.members().forEach(cluster::launch);
            next = NextRelease.build(directory.resolve("next"), Map.of(NEW_SETTING, "4"));
            awaitAgreement(OLD_THRESHOLD);

            upgradeTwoNodes();
            upgradeTheLastAndRollOneBack();
            raiseTheVersionWhileOneIsFrozen();
            // Any two reports of one cycle had the same digest, and no two leases overlapped.
            assertThat(cluster.judge().untimedViolations())
                    .as("see %s", directory)
                    .isEmpty();
            refuseTheOldRelease();
        }
    }

    private void upgradeTwoNodes() throws InterruptedException {
        cluster.terminate("n1");
        cluster.kill(List.of("n2"));
        start(next, "n1", "n2");

        ClusterStatus status = awaitAgreement(OLD_THRESHOLD);
        assertThat(status.getVersion().getHeldBackByList()).containsExactly("n3");
        assertThat(status.getSettingsMap()).doesNotContainKey(NEW_SETTING);
        assertThat(status.getWarningsList()).hasSize(2).allMatch(warning -> warning.contains("newer cluster version"));
        assertThat(admin("n3").status().getWarningsList()).isEqualTo(status.getWarningsList());
        assertThatThrownBy(this::raise).hasMessageContaining("first upgrade or remove n3");
        assertThatThrownBy(this::useNewCommand).hasMessageContaining("is not in cluster version");
        SetSettingsRequest change =
                SetSettingsRequest.newBuilder().putSettings(NEW_SETTING, "1").build();
        assertThatThrownBy(() -> admin("n1").call(stub -> stub.setSettings(change)))
                .hasMessageContaining("needs a newer cluster version");
    }

    private void upgradeTheLastAndRollOneBack() throws InterruptedException {
        cluster.kill(List.of("n3"));
        start(next, "n3");
        assertThat(awaitAgreement(OLD_THRESHOLD).getVersion().getRisesInMillis())
                .isBetween(3_000_000L, 3_600_000L);
        assertThatThrownBy(this::useNewCommand).hasMessageContaining("advise is not in cluster version");

        cluster.terminate("n2");
        start(Release.THIS, "n2");
        assertThat(awaitAgreement(OLD_THRESHOLD).getVersion().getHeldBackByList())
                .containsExactly("n2");

        cluster.kill(List.of("n2"));
        start(next, "n2");
        awaitAgreement(OLD_THRESHOLD);
    }

    private void raiseTheVersionWhileOneIsFrozen() {
        cluster.process("n3").signal(Signal.STOP);
        // The frozen node may have led Raft.
        await().atMost(Waits.PATIENCE)
                .ignoreExceptions()
                .until(() -> raise().getVersion().getInForce() == NEXT);
        cluster.process("n3").signal(Signal.CONT);

        ClusterStatus status = awaitAgreement(2 * OLD_THRESHOLD + 4);
        assertThat(status.getSettingsMap()).containsEntry(NEW_SETTING, "4");
        assertThat(status.getWarningsList()).isEmpty();
        assertThat(useNewCommand().getMode()).isEqualTo("advise");
    }

    private void refuseTheOldRelease() throws IOException, InterruptedException {
        cluster.kill(List.of("n2"));
        assertRefused("n2");
        start(next, "n2");
        awaitAgreement(2 * OLD_THRESHOLD + 4);
        assertThat(directory.resolve("n2/set-aside/damaged-1")).doesNotExist();

        cluster.kill(List.of("n3"));
        cluster.wipe("n3");
        assertRefused("n3");
        assertThat(directory.resolve("n3/raft")).doesNotExist();
    }

    private void assertRefused(String id) {
        cluster.install(id, Release.THIS);
        cluster.launch(id);
        await().atMost(Waits.PATIENCE)
                .untilAsserted(() -> assertThat(Files.readString(directory.resolve(id + ".log")))
                        .contains("the cluster is at version " + NEXT, "start this node with a newer release"));
        cluster.kill(List.of(id));
    }

    private void start(Release release, String... ids) throws InterruptedException {
        List.of(ids).forEach(id -> cluster.install(id, release));
        cluster.start(List.of(ids));
    }

    /** Waits until all nodes are healthy, and show one digest for a new cycle, and that threshold. */
    private ClusterStatus awaitAgreement(double threshold) {
        await().atMost(Waits.PATIENCE).ignoreExceptions().untilAsserted(() -> {
            ClusterStatus first = admin("n1").status();
            assertThat(first.getFiguresOrThrow("threshold")).isCloseTo(threshold, within(0.1));
            assertThat(first.getCycle()).isGreaterThan(agreedCycle);
            for (String id : cluster.members()) {
                ClusterStatus status = admin(id).status();
                assertThat(status.getProblem()).isEmpty();
                assertThat(status.hasLeader()).isTrue();
                assertThat(status.getDigest()).isEqualTo(first.getDigest());
                assertThat(status.getVersion()).isEqualTo(first.getVersion());
            }
        });
        ClusterStatus agreed = admin("n1").status();
        agreedCycle = agreed.getCycle();
        return agreed;
    }

    private ClusterStatus raise() {
        return admin("n1").call(stub -> stub.raiseVersion(RaiseVersionRequest.getDefaultInstance()));
    }

    private ClusterStatus useNewCommand() {
        return admin("n1")
                .call(stub -> stub.setMode(
                        SetModeRequest.newBuilder().setMode("made-up").build()));
    }

    private Admin admin(String id) {
        return cluster.admin(id, Waits.PATIENCE);
    }
}
