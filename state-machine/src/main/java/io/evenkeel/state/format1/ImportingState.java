package io.evenkeel.state.format1;

import com.google.protobuf.ByteString;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Import;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.StateSnapshot;
import io.evenkeel.state.ClusterState;
import io.evenkeel.state.SnapshotException;
import io.evenkeel.state.SnapshotFormat;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A replica whose log may begin in format 1. Replicas read that from different snapshots, so their readings may differ.
 * The Raft leader therefore logs its own, in parts, and the last part replaces everyone's state. Until then the state
 * stands still and takes no other command.
 */
public final class ImportingState {
    private static final int PART_BYTES = 24 * 1024;
    private static final Outcome REFUSED = Outcome.newBuilder()
            .setCode(Outcome.Code.CONFLICT)
            .setMessage("the state of format 1 is being imported")
            .build();

    private ClusterState state = new ClusterState();
    private boolean blank = true;

    /** Null once the import is done, or if none is needed. */
    private @Nullable OldState old;

    private ByteString received = ByteString.EMPTY;
    private int receivedChecksum;

    /** From a snapshot of either format. */
    public static ImportingState restore(byte[] snapshot) throws SnapshotException {
        ImportingState restored = new ImportingState();
        restored.blank = false;
        if (SnapshotFormat.versionOf(snapshot) == 1) {
            OldState old = new OldState(SnapshotFormat.bodyOf(snapshot));
            restored.old = old;
            restored.state = ClusterState.restore(old.converted());
        } else {
            restored.state = ClusterState.restore(snapshot);
        }
        return restored;
    }

    /** While an import is awaited, this is only for show, and must not be saved as a snapshot. */
    public synchronized ClusterState state() {
        return state;
    }

    public synchronized boolean awaitsImport() {
        return old != null;
    }

    /**
     * Applies an entry of either format.
     *
     * @throws SnapshotException if format 1, or the import, cannot be read; the import is then still awaited
     */
    public synchronized List<Outcome> apply(long index, Entry entry) throws SnapshotException {
        if (blank && entry.getVersion() == 0) {
            old = new OldState(StateSnapshot.getDefaultInstance());
        }
        blank = false;
        if (old == null) {
            return state.apply(index, entry);
        }
        if (entry.getVersion() == 0) {
            old.apply(index, entry);
            return List.of();
        }
        List<Outcome> outcomes = new ArrayList<>();
        for (Command command : entry.getCommandsList()) {
            boolean taken = old != null && command.hasImport() && take(index, command.getImport());
            outcomes.add(taken ? Outcome.getDefaultInstance() : REFUSED);
        }
        return outcomes;
    }

    /** For a Raft leader that has applied its whole log. It goes on from another's parts only if it reads the same. */
    public synchronized Optional<Entry> nextPart() throws SnapshotException {
        if (old == null) {
            return Optional.empty();
        }
        byte[] whole = old.converted();
        int checksum = ByteBuffer.wrap(whole).getInt(whole.length - Integer.BYTES);
        int offset = checksum == receivedChecksum ? received.size() : 0;
        int length = Math.min(PART_BYTES, whole.length - offset);
        Import.Builder part = Import.newBuilder()
                .setChecksum(checksum)
                .setOffset(offset)
                .setBytes(ByteString.copyFrom(whole, offset, length))
                .setLast(offset + length == whole.length);
        return Optional.of(Entry.newBuilder()
                .setVersion(OldState.VERSION)
                .addCommands(Command.newBuilder().setImport(part))
                .build());
    }

    /** The state by this replica's own reading, for one that has no others to agree with. */
    public synchronized ClusterState importAlone() throws SnapshotException {
        return old == null ? state : ClusterState.restore(old.converted());
    }

    private boolean take(long index, Import part) throws SnapshotException {
        if (part.getOffset() == 0) {
            received = ByteString.EMPTY;
            receivedChecksum = part.getChecksum();
        } else if (part.getOffset() != received.size() || part.getChecksum() != receivedChecksum) {
            return false;
        }
        received = received.concat(part.getBytes());
        if (part.getLast()) {
            state = ClusterState.restore(received.toByteArray());
            // An entry with no command brings its index up to date.
            state.apply(index, Entry.newBuilder().setVersion(OldState.VERSION).build());
            old = null;
            received = ByteString.EMPTY;
        }
        return true;
    }
}
