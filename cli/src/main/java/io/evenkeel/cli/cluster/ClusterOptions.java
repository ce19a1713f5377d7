package io.evenkeel.cli.cluster;

import io.evenkeel.client.LeaderClient;
import io.evenkeel.client.internal.channel.Connections;
import io.evenkeel.state.settings.SettingException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The flags of every command that talks to a cluster. */
final class ClusterOptions {
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration CHANGE_TIMEOUT = Duration.ofMinutes(1);

    @Option(
            names = "--endpoints",
            paramLabel = "HOST:PORT,...",
            scope = ScopeType.INHERIT,
            description = "The gRPC addresses of any of the nodes (default: 127.0.0.1:7400).")
    private @Nullable List<String> endpoints;

    @Option(
            names = "--tls-dir",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            description = "An administrator's or a reader's certificate directory.")
    private @Nullable Path tlsDir;

    @Option(
            names = "--timeout",
            paramLabel = "D",
            scope = ScopeType.INHERIT,
            description = "How long to wait (default: 10s for an answer, 1m for a change).")
    private @Nullable Duration timeout;

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print JSON.")
    private boolean json;

    boolean wantsJson() {
        return json;
    }

    AdminClient connect() {
        Duration readTimeout = timeoutOr(READ_TIMEOUT);
        return new AdminClient(
                new Connections(Connections.parse(list()), tlsDir), readTimeout, timeoutOr(CHANGE_TIMEOUT));
    }

    LeaderClient leaderClient() {
        LeaderClient.Builder builder = LeaderClient.builder(list()).timeout(timeoutOr(READ_TIMEOUT));
        return (tlsDir == null ? builder : builder.tlsDir(tlsDir)).build();
    }

    private String list() {
        String list = endpoints == null ? "127.0.0.1:7400" : String.join(",", endpoints);
        try {
            Connections.parse(list);
        } catch (IllegalArgumentException e) {
            throw new SettingException("--endpoints", String.valueOf(e.getMessage()));
        }
        return list;
    }

    private Duration timeoutOr(Duration usual) {
        if (timeout != null && (timeout.isZero() || timeout.compareTo(Duration.ofHours(1)) > 0)) {
            throw new SettingException("--timeout", "out of range; use 1ms to 1h");
        }
        return timeout == null ? usual : timeout;
    }
}
