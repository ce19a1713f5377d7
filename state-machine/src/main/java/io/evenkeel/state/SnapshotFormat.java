package io.evenkeel.state;

import com.google.protobuf.InvalidProtocolBufferException;
import io.evenkeel.proto.internal.StateSnapshot;
import io.evenkeel.state.version.ClusterVersion;
import io.evenkeel.state.version.Versions;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * A snapshot's bytes: a mark, the cluster version, the body and a checksum of all three. Every version keeps this
 * frame, so that damage is never taken for a newer release.
 */
public final class SnapshotFormat {

    private static final int MARK = 0x45564B4C; // EVKL
    private static final int HEADER_BYTES = 2 * Integer.BYTES;
    private static final int FRAME_BYTES = HEADER_BYTES + Integer.BYTES;

    private SnapshotFormat() {}

    public static byte[] write(StateSnapshot snapshot) {
        return frame(ClusterVersion.inForceIn(snapshot.getState().getVersion()), snapshot.toByteArray());
    }

    static byte[] frame(int version, byte[] body) {
        ByteBuffer out = ByteBuffer.allocate(body.length + FRAME_BYTES);
        out.putInt(MARK).putInt(version).put(body);
        return out.putInt(checksum(out.array())).array();
    }

    public static StateSnapshot read(byte[] bytes) throws SnapshotException {
        int version = versionOf(bytes);
        Optional<String> refusal = Versions.refusal(version);
        if (refusal.isPresent()) {
            throw SnapshotException.unsupported(refusal.get());
        }
        StateSnapshot saved = bodyOf(bytes);
        Optional<String> unknown = Versions.unknownIn(saved, version);
        if (unknown.isPresent()) {
            throw SnapshotException.unsupported(unknown.get() + "; start this node with a newer release");
        }
        return saved;
    }

    /** Checks the frame. */
    public static int versionOf(byte[] bytes) throws SnapshotException {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        if (bytes.length < FRAME_BYTES || in.getInt() != MARK) {
            throw SnapshotException.damaged("it does not begin as an Evenkeel snapshot does", null);
        }
        if (in.getInt(bytes.length - Integer.BYTES) != checksum(bytes)) {
            throw SnapshotException.damaged("its checksum does not match", null);
        }
        return in.getInt();
    }

    /** Of a snapshot whose frame has been checked. */
    public static StateSnapshot bodyOf(byte[] bytes) throws SnapshotException {
        try {
            return StateSnapshot.parser().parseFrom(bytes, HEADER_BYTES, bytes.length - FRAME_BYTES);
        } catch (InvalidProtocolBufferException e) {
            throw SnapshotException.damaged("its body cannot be decoded", e);
        }
    }

    private static int checksum(byte[] framed) {
        CRC32C crc = new CRC32C();
        crc.update(framed, 0, framed.length - Integer.BYTES);
        return (int) crc.getValue();
    }
}
