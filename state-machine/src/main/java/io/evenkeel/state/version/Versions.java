package io.evenkeel.state.version;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.List;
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
        if (!message.getUnknownFields().asMap().isEmpty()) {
            int number = message.getUnknownFields().asMap().keySet().iterator().next();
            return Optional.of("field " + number + " of "
                    + message.getDescriptorForType().getName() + " is not in cluster version " + version);
        }
        for (Map.Entry<FieldDescriptor, Object> field : message.getAllFields().entrySet()) {
            if (!has(version, field.getKey())) {
                return Optional.of(field.getKey().getName() + " is not in cluster version " + version);
            }
            for (Object value : field.getValue() instanceof List<?> list ? list : List.of(field.getValue())) {
                Optional<String> unknown = value instanceof Message part ? unknownIn(part, version) : Optional.empty();
                if (unknown.isPresent()) {
                    return unknown;
                }
            }
        }
        return Optional.empty();
    }

    public static boolean has(int version, FieldDescriptor field) {
        return ADDED.getOrDefault(field.getFullName(), 0) <= version;
    }
}
