package io.evenkeel.internal.ratis.files;

import io.evenkeel.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.protocol.TermIndex;

/** Reads all of Raft's files before Ratis does, changing none, and tells what a crash left from what is damaged. */
public final class Inspection {
    private static final TermIndex NO_SNAPSHOT = TermIndex.valueOf(0, -1);

    private Inspection() {}

    /**
     * Says what must be mended, if the files are fit to vote with.
     *
     * @throws IOException if a file cannot be read, or is from a newer release
     */
    public static Repairs of(RaftFiles files) throws IOException, Damage {
        TermIndex snapshot = checkSnapshots(files);
        checkDirectories(files);
        if (Files.exists(files.divergedMark())) {
            throw new Damage(files.group(), "holds a state that differs from the majority's");
        }
        List<Segment> all = files.segments();
        List<Segment> log = unbrokenEnd(all, snapshot.getIndex());
        long last = log.isEmpty() ? -1 : log.get(log.size() - 1).last();
        checkEnd(files, log, last, snapshot.getIndex());

        List<LogEntryProto> entries =
                log.stream().flatMap(segment -> segment.entries().stream()).toList();
        long lastTerm = entries.stream().mapToLong(LogEntryProto::getTerm).reduce(snapshot.getTerm(), Math::max);
        // Ratis would append to a log that ends before the snapshot, and leave a gap in it.
        boolean superseded = last < snapshot.getIndex();
        Map<Path, byte[]> rewrites = new LinkedHashMap<>();
        MetaFiles.checkVote(files, lastTerm).ifPresent(bytes -> rewrites.put(files.vote(), bytes));
        MetaFiles.checkConfiguration(files, snapshot.getIndex(), superseded ? List.of() : entries)
                .ifPresent(bytes -> rewrites.put(files.configuration(), bytes));
        return new Repairs(files, all, superseded ? List.of() : log, rewrites);
    }

    /** Looks for a newer release's snapshot whatever else is wrong, since its files must not be set aside. */
    public static void refuseNewer(Path raft) throws IOException {
        for (Path group : Disk.list(raft)) {
            Salvage.newestSound(new RaftFiles(raft, group.getFileName().toString()).snapshots());
        }
    }

    private static TermIndex checkSnapshots(RaftFiles files) throws IOException, Damage {
        TermIndex newest = NO_SNAPSHOT;
        for (Path file : files.snapshots()) {
            Snapshots.read(file);
            Snapshots.checkMd5(file);
            newest = Snapshots.endOf(file);
        }
        for (Path md5 : RaftFiles.named(files.snapshotDirectory(), "snapshot\\.\\d{1,18}_\\d{1,18}\\.md5")) {
            Path file = md5.resolveSibling(md5.getFileName().toString().replace(".md5", ""));
            if (Snapshots.endOf(file).getIndex() > newest.getIndex()) {
                throw new Damage(file, "is missing");
            }
        }
        return newest;
    }

    private static void checkDirectories(RaftFiles files) throws IOException, Damage {
        for (Path directory : List.of(files.raft(), files.group(), files.current(), files.snapshotDirectory())) {
            if (!Files.isDirectory(directory)) {
                throw new Damage(directory, "is missing");
            }
        }
        // Ratis would run that one too, with the same state machine.
        for (Path group : RaftFiles.named(files.raft(), "\\p{XDigit}+(-\\p{XDigit}+){4}")) {
            if (!group.equals(files.group())) {
                throw new Damage(group, "belongs to another cluster");
            }
        }
    }

    /** Ratis purges from the newest segment down, so a crash can leave a gap among those that the snapshot covers. */
    private static List<Segment> unbrokenEnd(List<Segment> all, long snapshot) throws Damage {
        int start = 0;
        long last = -1;
        for (int i = 0; i < all.size(); i++) {
            Segment segment = all.get(i);
            if (segment.condition() == Segment.Condition.DAMAGED) {
                throw new Damage(segment.file(), "is damaged at entry " + (segment.last() + 1));
            }
            if (segment.first() != last + 1 || (i > 0 && all.get(i - 1).open())) {
                if (last > snapshot || segment.first() > snapshot + 1) {
                    String what = "does not follow on from entry " + Math.max(last, snapshot) + ": a file is missing";
                    throw new Damage(segment.file(), what);
                }
                start = i;
            }
            last = segment.last();
        }
        return all.subList(start, all.size());
    }

    /** An entry that the mark covers was synced and committed, so it cannot have been torn. */
    private static void checkEnd(RaftFiles files, List<Segment> log, long last, long snapshot)
            throws IOException, Damage {
        long applied = AppliedMark.read(files.group());
        boolean open = !log.isEmpty() && log.get(log.size() - 1).open();
        // A mark below the snapshot is from before that was installed, and the log then emptied.
        if (applied < snapshot || applied <= last || (open && applied == snapshot)) {
            return;
        }
        throw open
                ? new Damage(
                        log.get(log.size() - 1).file(), "has lost committed entries " + (last + 1) + " to " + applied)
                : new Damage(files.current(), "lacks the segment with entry " + applied);
    }
}
