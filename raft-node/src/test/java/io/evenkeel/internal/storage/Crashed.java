package io.evenkeel.internal.storage;

import static io.evenkeel.Clusters.eventually;

import io.evenkeel.StoredFiles;
import io.evenkeel.internal.disk.Disk;
import io.evenkeel.internal.ratis.files.RaftFiles;
import io.evenkeel.internal.ratis.files.Salvage;
import io.evenkeel.internal.ratis.server.LoneMember;
import java.io.IOException;
import java.nio.file.Path;

/** A directory as kill -9 leaves it: two snapshots, then several closed segments and an open one. */
final class Crashed {
    static final int CYCLES = 410;

    private Crashed() {}

    static Path write(Path scratch) throws IOException {
        Path live = scratch.resolve("live");
        try (LoneMember member = new LoneMember(live)) {
            member.imagineMembers(30, "n");
            member.grants(3);
        }
        try (LoneMember member = new LoneMember(live)) {
            member.cycles(170, "");
        }
        try (LoneMember member = new LoneMember(live)) {
            // Too few for a snapshot of their own.
            member.cycles(120, "");
            member.cycles(CYCLES - 290, "");
            eventually().until(() -> StoredFiles.named(live, "log_0-.*").isEmpty());
            return StoredFiles.copy(live, scratch.resolve("crashed"));
        }
    }

    static StartupCheck check(Path path) throws IOException {
        try (DataDirectory directory = DataDirectory.open(path)) {
            return StartupCheck.check(directory, "n1");
        }
    }

    static Path group(Path directory) throws IOException {
        return Disk.list(directory.resolve("raft")).get(0);
    }

    static long cyclesIn(Path directory) throws IOException {
        RaftFiles files = new RaftFiles(
                directory.resolve("raft"), group(directory).getFileName().toString());
        return Salvage.of(files).state().view().cycle();
    }

    /** Starts Ratis on the directory, has it commit, and returns how many cycles it had found. */
    static long cyclesAfterStart(Path directory) throws IOException {
        try (LoneMember member = new LoneMember(directory)) {
            long cycles = member.view().cycle();
            member.cycles(1, "");
            return cycles;
        }
    }
}
