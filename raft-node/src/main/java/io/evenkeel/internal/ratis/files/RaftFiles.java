package io.evenkeel.internal.ratis.files;

import io.evenkeel.internal.disk.Disk;
import io.evenkeel.internal.ratis.RaftPeers;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.ClusterState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;

/** Where Ratis keeps one cluster's files, for use while it is not running. */
public record RaftFiles(Path raft, String cluster) {
    // Above the largest snapshot that the limits allow. One that is longer fails its checks on what is read of it.
    private static final int MAX_FILE_BYTES = 128 << 20;

    /** Whether nothing under that directory has ever held a command. */
    public static boolean holdNoState(Path raft) throws IOException {
        for (Path group : Disk.list(raft)) {
            RaftFiles files = new RaftFiles(raft, group.getFileName().toString());
            boolean logged = files.segments().stream()
                    .anyMatch(segment -> segment.condition() == Segment.Condition.DAMAGED
                            || segment.entries().stream().anyMatch(LogEntryProto::hasStateMachineLogEntry));
            if (logged || !files.snapshots().isEmpty()) {
                return false;
            }
        }
        return true;
    }

    /** Writes a one-member cluster that begins with a snapshot. Its log never starts at 0, so every joiner gets one. */
    public void found(Peer founder, ClusterState state) throws IOException {
        TermIndex start = TermIndex.valueOf(1, 1);
        Disk.createDirectories(current());
        Disk.createDirectories(snapshotDirectory());
        String name = SimpleStateMachineStorage.getSnapshotFileName(start.getTerm(), start.getIndex());
        Snapshots.write(snapshotDirectory().resolve(name), start, state);
        LogEntryProto configuration = LogEntryProto.newBuilder()
                .setTerm(start.getTerm())
                .setIndex(start.getIndex())
                .setConfigurationEntry(RaftConfigurationProto.newBuilder()
                        .addPeers(RaftPeers.toRatis(List.of(founder)).get(0).getRaftPeerProto()))
                .build();
        Disk.write(configuration(), configuration.toByteArray());
        Disk.write(vote(), MetaFiles.noVoteIn(start.getTerm()));
    }

    /** Has every later inspection find these files damaged, although each passes its own checks. */
    public void markDiverged(String why) throws IOException {
        Disk.write(divergedMark(), (why + "\n").getBytes(StandardCharsets.UTF_8));
    }

    static RaftFiles of(RaftStorage storage) {
        Path group = storage.getStorageDir().getRoot().toPath().toAbsolutePath();
        return new RaftFiles(group.resolveSibling(""), group.getFileName().toString());
    }

    /** The newest configuration that a running server knows to be committed. */
    public static LogEntryProto committedConfiguration(RaftStorage storage) throws IOException {
        return LogEntryProto.parseFrom(contents(of(storage).configuration()));
    }

    Path group() {
        return raft.resolve(cluster);
    }

    Path current() {
        return group().resolve("current");
    }

    Path divergedMark() {
        return group().resolve("diverged");
    }

    Path vote() {
        return current().resolve("raft-meta");
    }

    Path configuration() {
        return current().resolve("raft-meta.conf");
    }

    /** The members that came with the last snapshot, written before it was installed. */
    Path receivedConfiguration() {
        return group().resolve("received-members");
    }

    /** Where Ratis gathers the chunks of a snapshot. */
    Path incomingSnapshots() {
        return group().resolve("tmp");
    }

    /** To install a snapshot, Ratis renames this directory and then another to its name, and may die in between. */
    Path snapshotDirectory() throws IOException {
        Path usual = group().resolve("sm");
        List<Path> displaced = displacedSnapshots();
        return Files.exists(usual) || displaced.isEmpty() ? usual : displaced.get(displaced.size() - 1);
    }

    List<Path> displacedSnapshots() throws IOException {
        return named(group(), "sm\\.tmp.*");
    }

    /** Oldest first. */
    List<Path> snapshots() throws IOException {
        return named(snapshotDirectory(), "snapshot\\.\\d{1,18}_\\d{1,18}").stream()
                .sorted(Comparator.comparingLong(file -> Snapshots.endOf(file).getIndex()))
                .toList();
    }

    /** Oldest first. */
    List<Segment> segments() throws IOException {
        List<Segment> segments = new ArrayList<>();
        for (Path file : named(current(), Segment.NAME.pattern())) {
            segments.add(Segment.read(file));
        }
        segments.sort(Comparator.comparingLong(Segment::first));
        return segments;
    }

    static List<Path> named(Path directory, String pattern) throws IOException {
        Predicate<String> matches = Pattern.compile(pattern).asMatchPredicate();
        return Disk.list(directory).stream()
                .filter(path -> matches.test(path.getFileName().toString()))
                .toList();
    }

    static byte[] contents(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(MAX_FILE_BYTES);
        }
    }
}
