package io.evenkeel.internal.ratis.files;

import io.evenkeel.internal.transport.PeerNames;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.log.Limits;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftPeerProto;
import org.apache.ratis.thirdparty.com.google.protobuf.InvalidProtocolBufferException;

/** Ratis's vote and its last configuration. Neither has a checksum, so they are held against the log. On a full disk Ratis replaces either with an empty file, which is mended where that is safe. */
final class MetaFiles {
    private MetaFiles() {}

    static byte[] noVoteIn(long term) {
        return ("term=" + term + "\nvotedFor=\n").getBytes(StandardCharsets.UTF_8);
    }

    /** Returns what the file must be given instead, if anything. */
    static Optional<byte[]> checkVote(RaftFiles files, long lastTerm) throws IOException, Damage {
        Path file = files.vote();
        if (!Files.exists(file)) {
            throw new Damage(file, "is missing");
        }
        if (Files.size(file) == 0) {
            return Optional.of(noVoteIn(new TermCeiling(files).unusedTerm(lastTerm)));
        }
        String text = new String(RaftFiles.contents(file), StandardCharsets.UTF_8);
        Properties fields = new Properties();
        long term;
        try {
            fields.load(new StringReader(text));
            term = Long.parseLong(fields.getProperty("term", ""));
        } catch (IllegalArgumentException e) {
            throw new Damage(file, "holds no term");
        }
        String vote = fields.getProperty("votedFor");
        if (!text.endsWith("\n") || vote == null || !(vote.isEmpty() || isName(vote))) {
            throw new Damage(file, "holds no vote");
        }
        if (term < lastTerm) {
            throw new Damage(file, "has term " + term + ", but the log has reached term " + lastTerm);
        }
        return Optional.empty();
    }

    /**
     * Returns what the file must be given instead, if anything. Ratis only logs a configuration that it cannot read, and
     * goes on with the founders'.
     */
    static Optional<byte[]> checkConfiguration(RaftFiles files, long snapshot, List<LogEntryProto> log)
            throws IOException, Damage {
        Path file = files.configuration();
        boolean emptied = Files.exists(file) && Files.size(file) == 0;
        List<LogEntryProto> known = new ArrayList<>();
        if (emptied) {
            // Ratis writes the file as it applies the entry, and the mark does not count that one.
            long applied = Math.max(AppliedMark.read(files.group()), snapshot) + 1;
            log.stream()
                    .filter(entry -> entry.hasConfigurationEntry() && entry.getIndex() <= applied)
                    .forEach(known::add);
        }
        LogEntryProto saved = Files.exists(file) && !emptied ? readConfiguration(file) : null;
        if (saved != null) {
            checkAgainstLog(file, saved, snapshot, log);
            known.add(saved);
        }
        // A crash may have come between a snapshot and the members that go with it.
        if (Files.exists(files.receivedConfiguration())) {
            LogEntryProto received = readConfiguration(files.receivedConfiguration());
            if (saved != null || received.getIndex() >= snapshot) {
                known.add(received);
            }
        }
        if (known.isEmpty() && (emptied || snapshot >= 0)) {
            throw new Damage(file, emptied ? "is empty, and the log no longer names the members" : "is missing");
        }
        return known.stream()
                .max(Comparator.comparingLong(LogEntryProto::getIndex))
                .filter(newest -> !newest.equals(saved))
                .map(LogEntryProto::toByteArray);
    }

    private static LogEntryProto readConfiguration(Path file) throws IOException, Damage {
        LogEntryProto saved;
        try {
            saved = LogEntryProto.parseFrom(RaftFiles.contents(file));
        } catch (InvalidProtocolBufferException e) {
            throw new Damage(file, "cannot be decoded");
        }
        List<RaftPeerProto> peers = saved.getConfigurationEntry().getPeersList();
        if (peers.isEmpty()
                || !peers.stream().allMatch(peer -> isName(peer.getId().toStringUtf8()))) {
            throw new Damage(file, "does not list the members");
        }
        return saved;
    }

    private static void checkAgainstLog(Path file, LogEntryProto saved, long snapshot, List<LogEntryProto> log)
            throws Damage {
        // One that came with a snapshot has no term, and this log may never have held it.
        if (saved.getTerm() == 0) {
            return;
        }
        if (saved.getIndex() > log.stream().mapToLong(LogEntryProto::getIndex).reduce(snapshot, Math::max)
                || log.stream().anyMatch(entry -> entry.getIndex() == saved.getIndex() && !entry.equals(saved))) {
            throw new Damage(file, "is from entry " + saved.getIndex() + ", which the log does not hold");
        }
    }

    private static boolean isName(String name) {
        Peer peer = PeerNames.parse(name, "");
        return Limits.isValidId(peer.getId()) && Limits.isValidId(peer.getIncarnation());
    }
}
