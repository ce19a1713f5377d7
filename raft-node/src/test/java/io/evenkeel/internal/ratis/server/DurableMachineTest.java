package io.evenkeel.internal.ratis.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.evenkeel.internal.ratis.files.Durability;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.server.storage.StorageImplUtils;
import org.apache.ratis.util.SizeInBytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DurableMachineTest {
    private final List<String> calls = new ArrayList<>();

    /** Ratis's updater would spin without the new snapshot's index, and the installer purges once it has that. */
    @Test
    void aSnapshotThatCannotBeSyncedIsShownToTheUpdaterAlone(@TempDir Path directory) throws IOException {
        Durability durability = new Durability((what, cause) -> {}, () -> {
            throw new IOException("no space");
        });
        Path group = directory.resolve("raft").resolve(UUID.randomUUID().toString());
        try (RaftStorage storage = StorageImplUtils.newRaftStorage(
                group.toFile(),
                SizeInBytes.ZERO,
                RaftStorage.StartupOption.FORMAT,
                RaftServerConfigKeys.Log.CorruptionPolicy.EXCEPTION)) {
            storage.initialize();
            durability.open(storage);
            Files.createDirectory(group.resolve("tmp"));
            DurableMachine machine = recordingMachine(durability);
            machine.reinitialize();
            machine.pause();
            calls.clear();
            assertThatIOException().isThrownBy(durability::raiseFormat);

            machine.reinitialize();

            assertThat(calls).containsExactly("stop while PAUSED", "load");
            assertThat(machine.getLatestSnapshot()).isNull();
            assertThat(CompletableFuture.supplyAsync(machine::getLatestSnapshot))
                    .failsWithin(Duration.ofSeconds(30))
                    .withThrowableThat()
                    .withMessageContaining("an earlier write failed");
        }
    }

    private DurableMachine recordingMachine(Durability durability) {
        return new DurableMachine(durability) {
            @Override
            void loadSnapshot() {
                calls.add("load");
            }

            @Override
            void stop(String why, Exception cause) {
                calls.add("stop while " + getLifeCycleState());
            }
        };
    }
}
