package io.evenkeel.internal.ratis.files;

import io.evenkeel.internal.disk.Disk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;

/** Finishes or undoes what a crash left half done. Stopped at any point, it leaves files that pass inspection again. */
public final class Repairs {
    private final RaftFiles files;
    private final List<Segment> all;
    private final List<Segment> kept;
    private final Map<Path, byte[]> rewrites;

    /** @param kept the log; the snapshot covers the other segments */
    Repairs(RaftFiles files, List<Segment> all, List<Segment> kept, Map<Path, byte[]> rewrites) {
        this.files = files;
        this.all = all;
        this.kept = kept;
        this.rewrites = rewrites;
    }

    /** The file whose last entry is torn, and will be cut off. */
    public Optional<Path> torn() {
        return all.stream().filter(Repairs::isTorn).map(Segment::file).findFirst();
    }

    /** The files that were left empty or behind, and will be written anew. */
    public Set<Path> rewritten() {
        return rewrites.keySet();
    }

    public void make() throws IOException {
        for (Map.Entry<Path, byte[]> rewrite : rewrites.entrySet()) {
            Disk.write(rewrite.getKey(), rewrite.getValue());
        }
        mendSnapshots();
        try (AppliedMark mark = new AppliedMark(files.group())) {
            mark.lowerTo(kept.stream()
                    .flatMap(segment -> segment.entries().stream())
                    .mapToLong(LogEntryProto::getIndex)
                    .reduce(CheckedNumber.NONE, Math::max));
        }
        for (Segment segment : all.subList(0, all.size() - kept.size())) {
            Files.delete(segment.file());
        }
        for (Segment segment : kept) {
            if (isTorn(segment)) {
                try (FileChannel file = FileChannel.open(segment.file(), StandardOpenOption.WRITE)) {
                    file.truncate(segment.soundBytes()).force(true);
                }
            }
        }
    }

    private void mendSnapshots() throws IOException {
        Path usual = files.group().resolve("sm");
        if (!Files.exists(usual)) {
            Disk.move(files.snapshotDirectory(), usual);
        }
        for (List<Path> unfinished : List.of(
                files.displacedSnapshots(), List.of(files.incomingSnapshots()), RaftFiles.named(usual, ".*\\.tmp"))) {
            for (Path leftover : unfinished) {
                Disk.deleteTree(leftover);
            }
        }
        for (Path snapshot : files.snapshots()) {
            if (!Files.exists(Snapshots.md5Of(snapshot))) {
                Snapshots.writeMd5(snapshot);
            }
        }
    }

    private static boolean isTorn(Segment segment) {
        return segment.condition() == Segment.Condition.TORN;
    }
}
