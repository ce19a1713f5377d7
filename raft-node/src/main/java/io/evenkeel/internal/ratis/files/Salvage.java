package io.evenkeel.internal.ratis.files;

import io.evenkeel.internal.ratis.LogEntries;
import io.evenkeel.state.ClusterState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;

/**
 * The state that Raft's files hold, as far as they can be read without a gap.
 *
 * @param index of the last entry in it; -1 if there is none
 */
public record Salvage(ClusterState state, long index) {
    /** Applies every entry, since the files do not say which were committed, and any of them may have been. */
    public static Salvage of(RaftFiles files) throws IOException {
        Salvage base = newestSound(files).orElseGet(() -> new Salvage(new ClusterState(), -1));
        long index = base.index();
        for (Segment segment : files.segments()) {
            for (LogEntryProto entry : segment.entries()) {
                if (entry.getIndex() == index + 1) {
                    index++;
                    if (entry.hasStateMachineLogEntry()) {
                        base.state().apply(index, LogEntries.decode(entry));
                    }
                }
            }
        }
        return new Salvage(base.state(), index);
    }

    static Optional<Salvage> newestSound(RaftFiles files) throws IOException {
        return newestSound(files.snapshots());
    }

    private static Optional<Salvage> newestSound(List<Path> snapshots) throws IOException {
        if (snapshots.isEmpty()) {
            return Optional.empty();
        }
        Path newest = snapshots.get(snapshots.size() - 1);
        try {
            return Optional.of(
                    new Salvage(Snapshots.read(newest), Snapshots.endOf(newest).getIndex()));
        } catch (Damage damage) {
            return newestSound(snapshots.subList(0, snapshots.size() - 1));
        }
    }
}
