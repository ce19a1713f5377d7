package io.evenkeel.internal.runtime;

import com.google.common.util.concurrent.RateLimiter;
import io.evenkeel.client.internal.Address;
import io.evenkeel.client.internal.tls.TlsFiles;
import io.evenkeel.internal.api.ClusterChanges;
import io.evenkeel.internal.api.PublicApi;
import io.evenkeel.internal.http.HttpEndpoint;
import io.evenkeel.internal.transport.ConnectionLimits;
import io.evenkeel.internal.transport.GrpcPort;
import io.evenkeel.internal.transport.Links;
import io.evenkeel.internal.transport.PeerGuard;
import io.grpc.InsecureServerCredentials;
import io.grpc.ServerCredentials;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens a node's three ports. */
final class Ports {
    private static final Logger LOG = LoggerFactory.getLogger(Ports.class);

    private Ports() {}

    static void open(NodeParts parts, Predicate<String> reachable, Closers closers) {
        Address address = parts.config.address();
        String host = parts.config.listenHost();
        if (!host.equals(address.host())) {
            parts.threads.log().info(LOG, "{}: binds to {}", parts.config.id(), host);
        }
        ConnectionLimits limits = ConnectionLimits.ofThisProcess();
        TlsFiles tls = parts.network.tls();
        boolean secured = tls != null;
        ServerCredentials credentials = tls == null ? InsecureServerCredentials.create() : tls.serverCredentials();

        EventLoopGroup apiLoop = closers.addLoop(parts.threads.eventLoop("api-io"));
        ClusterChanges changes = new ClusterChanges(parts.view, parts.route, parts.membership::remembers, parts.timing);
        PublicApi api =
                new PublicApi(parts.view, parts.application.participantSlot, changes, secured, apiLoop, parts.threads);
        InetSocketAddress apiAddress = new InetSocketAddress(host, address.port());
        GrpcPort.Bounds apiBounds = new GrpcPort.Bounds(limits.grpc(), 12_288, 1_024, 16 * 1024);
        closers.add(GrpcPort.open(
                "gRPC",
                apiAddress,
                credentials,
                apiLoop,
                apiBounds,
                tellFull(parts, "gRPC", apiBounds),
                api.services()));
        closers.add(api);

        PeerGuard gate = new PeerGuard(
                parts.self,
                secured,
                parts.network.links(),
                parts.network.book(),
                reachable,
                parts.membership::calledByFirstRelease);
        PeerApi peers = new PeerApi(parts.membership, parts.raft, parts.mailbox, parts.network.loop());
        List<ServerServiceDefinition> guarded = List.of(
                ServerInterceptors.intercept(parts.raft.service(), gate), ServerInterceptors.intercept(peers, gate));
        InetSocketAddress raftAddress =
                new InetSocketAddress(host, address.raft().port());
        GrpcPort.Bounds raftBounds = new GrpcPort.Bounds(limits.raft(), 3_072, 128, Links.MAX_MESSAGE_BYTES);
        closers.add(GrpcPort.open(
                "Raft",
                raftAddress,
                credentials,
                parts.network.loop(),
                raftBounds,
                tellFull(parts, "Raft", raftBounds),
                guarded));

        parts.config.httpBind().ifPresent(httpHost -> {
            InetSocketAddress http =
                    new InetSocketAddress(httpHost, address.http().port());
            try {
                closers.add(HttpEndpoint.start(
                        parts.self.getId(),
                        http,
                        limits.http(),
                        parts.view::status,
                        parts.view::history,
                        parts.view::jobs,
                        parts.metrics));
            } catch (IOException e) {
                throw GrpcPort.cannotListen("HTTP", http, e);
            }
        });
    }

    /** At most once a minute. */
    private static Runnable tellFull(NodeParts parts, String port, GrpcPort.Bounds bounds) {
        RateLimiter lines = RateLimiter.create(1 / 60.0);
        String line =
                "{}: refuses connections to its {} port: {} are open, which is its limit (lower under a low `ulimit -n`)";
        return () -> {
            if (lines.tryAcquire()) {
                parts.threads.log().warn(LOG, line, parts.config.id(), port, bounds.connections());
            }
        };
    }
}
