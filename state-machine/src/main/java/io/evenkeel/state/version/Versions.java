package io.evenkeel.state.version;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** The cluster versions that this release can run, and what each allows in the log. Format 1 had no number. */
public final class Versions {
    public static final int OLDEST = 2;
    public static final int CURRENT = 2;

    /** The version that added each command or field, by its full name. Those of version 2 are not listed. */
    private static final Map<String, Integer> ADDED = Map.of();

    private Versions() {}

    /** Why this release cannot run a cluster of that version, and what to do. */
    public static Optional<String> refusal(int version) {
        String runs = "the cluster is at version " + version + ", and this release runs "
                + (OLDEST == CURRENT ? "only version " + CURRENT : "versions " + OLDEST + " to " + CURRENT);
        if (version > CURRENT) {
            return Optional.of(runs + "; start this node with a newer release, on the same data directory");
        }
        return version < OLDEST
                ? Optional.of(runs + "; first run a release that has both on every node, and raise the version")
                : Optional.empty();
    }

    /** Names a command or field in the message that the version does not have, whether or not this release does. */
    public static Optional<String> unknownIn(Message message, int version) {
        try {
            return unknownIn(
                    CodedInputStream.newInstance(message.toByteArray()), message.getDescriptorForType(), version);
        } catch (IOException e) {
            throw new IllegalStateException("protobuf cannot read what it wrote", e);
        }
    }

    /** Every sample passes through here, and reflection would cost many times as much. */
    private static Optional<String> unknownIn(CodedInputStream in, Descriptor type, int version) throws IOException {
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            int number = WireFormat.getTagFieldNumber(tag);
            FieldDescriptor field = type.findFieldByNumber(number);
            if (field == null || !fits(field, WireFormat.getTagWireType(tag))) {
                return Optional.of(
                        "field " + number + " of " + type.getName() + " is not in cluster version " + version);
            }
            if (!has(version, field)) {
                return Optional.of(field.getName() + " is not in cluster version " + version);
            }
            if (field.getType() == FieldDescriptor.Type.MESSAGE) {
                int outer = in.pushLimit(in.readInt32());
                Optional<String> unknown = unknownIn(in, field.getMessageType(), version);
                if (unknown.isPresent()) {
                    return unknown;
                }
                in.popLimit(outer);
            } else {
                in.skipField(tag);
            }
        }
        return Optional.empty();
    }

    private static boolean fits(FieldDescriptor field, int wireType) {
        return wireType
                == (field.isPacked()
                        ? WireFormat.WIRETYPE_LENGTH_DELIMITED
                        : field.getLiteType().getWireType());
    }

    public static boolean has(int version, FieldDescriptor field) {
        return ADDED.getOrDefault(field.getFullName(), 0) <= version;
    }
}
