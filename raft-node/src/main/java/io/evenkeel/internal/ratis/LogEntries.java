package io.evenkeel.internal.ratis;

import com.google.protobuf.InvalidProtocolBufferException;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.state.version.UnsupportedEntryException;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;

/** Reads our entries out of Ratis's. */
public final class LogEntries {
    private LogEntries() {}

    /** Throws for bytes that are no entry, since another release may read them */
    public static Entry decode(LogEntryProto logged) {
        try {
            return Entry.parseFrom(logged.getStateMachineLogEntry().getLogData().asReadOnlyByteBuffer());
        } catch (InvalidProtocolBufferException e) {
            throw new UnsupportedEntryException(
                    logged.getIndex(),
                    "it cannot be decoded; start this node with the release that the Raft leader has");
        }
    }
}
