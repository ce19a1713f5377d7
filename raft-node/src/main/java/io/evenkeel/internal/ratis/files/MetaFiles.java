package io.evenkeel.internal.ratis.files;

import io.evenkeel.internal.transport.PeerNames;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.Limits;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftPeerProto;
import org.apache.ratis.thirdparty.com.google.protobuf.InvalidProtocolBufferException;

/** Ratis's vote and its last configuration. Neither has a checksum, so they are held against the log. */
final class MetaFiles {
    private MetaFiles() {}

    static void checkVote(Path file, long lastTerm) throws IOException, Damage {
        if (!Files.exists(file)) {
            throw new Damage(file, "is missing");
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
    }

    /** Ratis only logs a configuration that it cannot read, and goes on with the founders'. */
    static void checkConfiguration(Path file, boolean hasSnapshot, List<LogEntryProto> log, long lastIndex)
            throws IOException, Damage {
        if (!Files.exists(file)) {
            if (hasSnapshot) {
                throw new Damage(file, "is missing");
            }
            return;
        }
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
        // One that came with a snapshot has no term, and is the sender's newest, which this log may never have held.
        if (saved.getTerm() == 0) {
            return;
        }
        if (saved.getIndex() > lastIndex + 1
                || log.stream().anyMatch(entry -> entry.getIndex() == saved.getIndex() && !entry.equals(saved))) {
            throw new Damage(file, "is from entry " + saved.getIndex() + ", which the log does not hold");
        }
    }

    private static boolean isName(String name) {
        Peer peer = PeerNames.parse(name, "");
        return Limits.isValidId(peer.getId()) && Limits.isValidId(peer.getIncarnation());
    }
}
