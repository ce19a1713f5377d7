package io.evenkeel;

import static io.evenkeel.Clusters.awaitCycles;
import static io.evenkeel.Clusters.eventually;
import static io.evenkeel.Clusters.othersThan;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.ratis.files.Snapshots;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Revision;
import io.evenkeel.proto.internal.SetMode;
import io.evenkeel.state.ClusterState;
import io.evenkeel.testing.TestCluster;
import java.nio.file.Path;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.junit.jupiter.api.Test;

class DivergedNodeTest {
    @Test
    void aNodeWhoseStateDiffersFromTheMajoritysStopsAndRejoinsAsItsReplacement() throws Exception {
        try (TestCluster cluster = TestCluster.start(3)) {
            String id = othersThan(cluster, cluster.awaitLeader().id()).get(0);
            awaitCycles(cluster, id, 2);
            cluster.stop(id);
            changeStateIn(StoredFiles.snapshot(cluster.dataDir(id)));

            cluster.restart(id);
            eventually().until(() -> cluster.node(id).problem().orElse("").contains("differs from that of a majority"));
            cluster.stop(id);
            cluster.restart(id);

            eventually().until(() -> cluster.node(id).problem().isEmpty());
            assertThat(cluster.dataDir(id).resolve("set-aside/damaged-1/raft")).isDirectory();
            assertThat(Clusters.status(cluster, id).getMode()).isEqualTo("auto");
            assertThat(othersThan(cluster, id))
                    .allMatch(other -> cluster.node(other).problem().isEmpty());
        }
    }

    /** With good checksums, as bad memory would leave it. */
    private static void changeStateIn(Path snapshot) throws Exception {
        ClusterState state = Snapshots.read(snapshot).state();
        Revision.Builder next =
                Revision.newBuilder().setNumber(state.view().revision().getNumber() + 1);
        Command.Builder change = Command.newBuilder()
                .setSetMode(SetMode.newBuilder().setAdvise(true).setRevision(next));
        state.apply(state.view().index(), Entry.newBuilder().addCommands(change).build());
        Snapshots.write(snapshot, SimpleStateMachineStorage.getTermIndexFromSnapshotFile(snapshot.toFile()), state);
    }
}
