package io.evenkeel.internal.transport;

import io.evenkeel.state.log.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How many connections each port takes. Each costs an open file, so together they leave half of what the process may
 * still open to the log, the links to other nodes and the host.
 */
public record ConnectionLimits(int grpc, int raft, int http) {
    private static final ConnectionLimits USUAL = new ConnectionLimits(2_048, 512, 256);
    /** A node is of no use unless every member, an operator and a probe can reach it. */
    private static final ConnectionLimits LEAST = new ConnectionLimits(16, 2 * Limits.MAX_MEMBERS, 8);

    private static final Pattern OPEN_FILES = Pattern.compile("Max open files +(\\d+)");

    /** Only Linux is asked: on macOS the JVM raises its own limit to 10,240, and Windows has none. */
    public static ConnectionLimits ofThisProcess() {
        try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
            Matcher limit = OPEN_FILES.matcher(Files.readString(Path.of("/proc/self/limits")));
            return limit.find() ? within(Long.parseLong(limit.group(1)) - open.count()) : USUAL;
        } catch (IOException notLinux) {
            return USUAL;
        }
    }

    private static ConnectionLimits within(long freeFiles) {
        double share = Math.min(1, freeFiles / 2.0 / (USUAL.grpc + USUAL.raft + USUAL.http));
        return new ConnectionLimits(
                Math.max(LEAST.grpc, (int) (share * USUAL.grpc)),
                Math.max(LEAST.raft, (int) (share * USUAL.raft)),
                Math.max(LEAST.http, (int) (share * USUAL.http)));
    }
}
