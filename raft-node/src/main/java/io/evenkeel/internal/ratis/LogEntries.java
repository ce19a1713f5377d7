package io.evenkeel.internal.ratis;

import com.google.protobuf.InvalidProtocolBufferException;
import io.evenkeel.proto.internal.Entry;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;

/** Reads our entries out of Ratis's. */
public final class LogEntries {
    private LogEntries() {}

    /** Bytes that are no entry change nothing, on every replica alike. Throwing would stop them all. */
    public static Entry decode(LogEntryProto logged) {
        try {
            return Entry.parseFrom(logged.getStateMachineLogEntry().getLogData().asReadOnlyByteBuffer());
        } catch (InvalidProtocolBufferException e) {
            return Entry.getDefaultInstance();
        }
    }
}
