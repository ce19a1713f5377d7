package io.evenkeel.internal.storage;

import io.evenkeel.EvenkeelException;
import io.evenkeel.internal.disk.Disk;
import io.evenkeel.internal.protocol.membership.NodeRecord;
import io.evenkeel.internal.ratis.files.Damage;
import io.evenkeel.internal.ratis.files.Inspection;
import io.evenkeel.internal.ratis.files.RaftFiles;
import io.evenkeel.internal.ratis.files.Salvage;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.ClusterState;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.version.UnsupportedEntryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A new one-member cluster, founded on a stopped survivor's state.
 *
 * @param copy of the directory as it was
 * @param before the old cluster as the survivor last knew it
 * @param token every token of the new cluster is above this one
 * @param damage what kept the survivor's files from being read to their end, if anything may have
 */
public record Recovery(Peer survivor, Path copy, ClusterView before, long token, Optional<String> damage) {
    private static final String STAGE = "raft.recovered";

    /** If this fails, the directory is still the old cluster's, or wholly the new one's. */
    public static Recovery run(Path path, long wallMillis) {
        if (!DataDirectory.hasRecord(path)) {
            throw DataDirectory.problem(path, "is not a node's data directory: it has no node.properties", null);
        }
        try (DataDirectory directory = DataDirectory.open(path)) {
            return run(directory, directory.read().orElseThrow(), wallMillis);
        } catch (Damage e) {
            throw new EvenkeelException("data-dir: " + e.getMessage() + "; recover from another member", e);
        } catch (IOException | UnsupportedEntryException e) {
            throw DataDirectory.problem(path, "cannot be recovered: " + DataDirectory.describe(e), e);
        }
    }

    private static Recovery run(DataDirectory directory, NodeRecord old, long wallMillis) throws IOException {
        settle(directory, old);
        RaftFiles files = new RaftFiles(directory.raft(), old.cluster());
        ClusterState state = Salvage.of(files).state();
        ClusterView before = state.view();
        Optional<String> damage = old.cluster().isEmpty() ? Optional.empty() : damageIn(files);
        // With no token to go on from, the new ones could lie below those of a cluster that was itself recovered.
        if (before.tokens().getLast() == 0) {
            String why = damage.orElse("it never saw a leader");
            throw DataDirectory.problem(
                    directory.root(), "holds nothing to recover (" + why + "); recover from another member", null);
        }
        Path copy = new SetAside(directory).copyBeforeRecovery();

        NodeRecord record = old.recovered(
                before.members().stream().map(ClusterView.Member::peer).toList(), wallMillis);
        state.recover(record.peer(), wallMillis);
        new RaftFiles(directory.root().resolve(STAGE), record.cluster()).found(record.peer(), state);
        directory.raiseFormat();
        directory.write(record);
        settle(directory, record);
        return new Recovery(record.peer(), copy, before, state.view().tokens().getLast(), damage);
    }

    /** Writing the record decides a recovery. One that a crash cut short is finished if it got so far, else undone. */
    static void settle(DataDirectory directory, NodeRecord record) throws IOException {
        Path stage = directory.root().resolve(STAGE);
        if (!record.cluster().isEmpty() && Files.exists(stage.resolve(record.cluster()))) {
            Disk.deleteTree(directory.raft());
            Disk.move(stage, directory.raft());
        } else {
            Disk.deleteTree(stage);
        }
    }

    private static Optional<String> damageIn(RaftFiles files) throws IOException {
        try {
            Inspection.of(files);
            return Optional.empty();
        } catch (Damage damage) {
            return Optional.ofNullable(damage.getMessage());
        }
    }
}
