package io.evenkeel.internal.runtime;

import io.evenkeel.client.internal.Address;
import io.evenkeel.internal.api.ClusterChanges;
import io.evenkeel.internal.api.PublicApi;
import io.evenkeel.internal.http.HttpEndpoint;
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

/** Opens a node's three ports. */
final class Ports {
    private static final GrpcPort.Bounds RAFT = new GrpcPort.Bounds(512, 128, Links.MAX_MESSAGE_BYTES);
    private static final GrpcPort.Bounds API = new GrpcPort.Bounds(2_048, 1_024, 16 * 1024);

    private Ports() {}

    static void open(NodeParts parts, Predicate<String> reachable, Closers closers) {
        Address address = parts.config.address();
        String host = parts.config.bind().orElse(address.host());
        boolean secured = parts.tls != null;
        ServerCredentials credentials =
                parts.tls == null ? InsecureServerCredentials.create() : parts.tls.serverCredentials();

        EventLoopGroup apiLoop = closers.addLoop(parts.threads.eventLoop("api-io"));
        ClusterChanges changes = new ClusterChanges(parts.view, parts.route, parts.admission::forget, parts.timing);
        PublicApi api = new PublicApi(parts.view, parts.participation, changes, secured, apiLoop, parts.threads);
        InetSocketAddress apiAddress = new InetSocketAddress(host, address.port());
        closers.add(GrpcPort.open("gRPC", apiAddress, credentials, apiLoop, API, api.services()));
        closers.add(api);

        PeerGuard gate = new PeerGuard(
                parts.self, secured, parts.links, parts.book, reachable, parts.admission::calledByFirstRelease);
        PeerApi peers = new PeerApi(parts.admission, parts.raft, parts.members, parts.mailbox, parts.raftLoop);
        List<ServerServiceDefinition> guarded = List.of(
                ServerInterceptors.intercept(parts.raft.service(), gate), ServerInterceptors.intercept(peers, gate));
        InetSocketAddress raftAddress =
                new InetSocketAddress(host, address.raft().port());
        closers.add(GrpcPort.open("Raft", raftAddress, credentials, parts.raftLoop, RAFT, guarded));

        parts.config.httpBind().ifPresent(httpHost -> {
            InetSocketAddress http =
                    new InetSocketAddress(httpHost, address.http().port());
            try {
                closers.add(HttpEndpoint.start(
                        parts.self.getId(), http, parts.view::status, parts.view::history, parts.metrics));
            } catch (IOException e) {
                throw GrpcPort.cannotListen("HTTP", http, e);
            }
        });
    }
}
