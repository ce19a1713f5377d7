package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.client.LeaderClient;
import io.evenkeel.client.internal.channel.Connections;
import io.evenkeel.proto.v1.AdminServiceGrpc.AdminServiceBlockingStub;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.JobStatus;
import io.evenkeel.state.settings.SettingException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** A command that talks to a cluster: the flags that all of them take, and the calls that they share. */
abstract class ClusterCommand implements Callable<Integer> {
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration CHANGE_TIMEOUT = Duration.ofMinutes(1);

    final Terminal terminal;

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
    boolean json;

    ClusterCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** For a command that prints one part of the status. */
    ClusterStatus foundedStatus() throws InterruptedException {
        try (AdminClient cluster = connect()) {
            ClusterStatus status = cluster.status();
            requireFounded(status);
            return status;
        }
    }

    /** Also tells of the answering node's problem, which a part of its status would hide. */
    void requireFounded(ClusterStatus status) {
        if (status.getMembersCount() == 0) {
            throw new Failure(status.getNode() + " is not in a cluster yet: " + status.getProblem());
        }
        if (status.hasProblem()) {
            terminal.note("this may be out of date; " + status.getNode() + " says: " + status.getProblem());
        }
    }

    /** {@code check} is the command that shows whether the change was made, should the answer be lost. */
    <T> T change(Function<AdminServiceBlockingStub, T> call, String check) throws InterruptedException {
        try (AdminClient cluster = connect()) {
            return cluster.change(call, check);
        }
    }

    JobStatus jobStatus(String name) throws InterruptedException {
        try (AdminClient cluster = connect()) {
            return cluster.job(name);
        }
    }

    void print(Object asJson, List<String> asText) {
        if (json) {
            terminal.printJson(asJson);
        } else {
            terminal.print(asText);
        }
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
