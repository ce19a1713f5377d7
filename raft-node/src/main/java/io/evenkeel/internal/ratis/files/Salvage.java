package io.evenkeel.internal.ratis.files;

import io.evenkeel.internal.ratis.LogEntries;
import io.evenkeel.state.ClusterState;
import io.evenkeel.state.SnapshotException;
import io.evenkeel.state.format1.ImportingState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;

/**
 * The state that Raft's files hold, as far as they can be read without a gap.
 *
 * @param index of the last entry in it; -1 if there is none
 */
public record Salvage(ClusterState state, long index) {
    record Start(ImportingState replica, long index) {}

    /** Applies every entry, since the files do not say which were committed, and any of them may have been. */
    public static Salvage of(RaftFiles files) throws IOException {
        Start start = newestSound(files.snapshots());
        long index = start.index();
        try {
            for (Segment segment : files.segments()) {
                for (LogEntryProto entry : segment.entries()) {
                    if (entry.getIndex() == index + 1) {
                        index++;
                        if (entry.hasStateMachineLogEntry()) {
                            start.replica().apply(index, LogEntries.decode(entry));
                        }
                    }
                }
            }
            return new Salvage(start.replica().importAlone(), index);
        } catch (SnapshotException e) {
            throw new IOException("entry " + index + ": " + e.getMessage());
        }
    }

    static Start newestSound(List<Path> snapshots) throws IOException {
        if (snapshots.isEmpty()) {
            return new Start(new ImportingState(), -1);
        }
        Path newest = snapshots.get(snapshots.size() - 1);
        try {
            return new Start(Snapshots.read(newest), Snapshots.endOf(newest).getIndex());
        } catch (Damage damage) {
            return newestSound(snapshots.subList(0, snapshots.size() - 1));
        }
    }
}
