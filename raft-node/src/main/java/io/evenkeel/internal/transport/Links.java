package io.evenkeel.internal.transport;

import io.evenkeel.client.internal.Address;
import io.evenkeel.client.internal.tls.TlsFiles;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerServiceGrpc;
import io.evenkeel.state.log.Limits;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.ClientInterceptors;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** This node's connections to the others' Raft ports. Each call says who makes it, for whom and in which cluster. */
public final class Links implements AutoCloseable {
    public static final int MAX_MESSAGE_BYTES = 1 << 20;
    private static final int MAX_LINKS = 4 * Limits.MAX_MEMBERS;
    /** An address that a peer has left may swallow packets, and Netty would wait 30 s on it. */
    private static final int CONNECT_TIMEOUT_MILLIS = 1_500;

    private final Peer self;
    private final AddressBook book;
    private final @Nullable TlsFiles tls;
    private final EventLoopGroup loop;
    private final ExecutorService lookups;
    private final long patienceNanos;
    private final Map<String, Link> links = new LinkedHashMap<>(16, 0.75f, true);
    private volatile String cluster = "";
    private boolean closed;

    public Links(
            Peer self, AddressBook book, @Nullable TlsFiles tls, EventLoopGroup loop, Threads threads, Duration lease) {
        this.self = self;
        this.book = book;
        this.tls = tls;
        this.loop = loop;
        this.patienceNanos = lease.toNanos();
        // A channel has one lookup under way at most, so the number of links bounds this pool.
        this.lookups = threads.pool("lookup", Integer.MAX_VALUE);
    }

    /** Until this is called, no call but Hello is accepted here or by the others. */
    public void enter(String clusterId) {
        cluster = clusterId;
    }

    public String cluster() {
        return cluster;
    }

    /** A channel to the peer at its best known address. */
    public Channel to(Peer peer) {
        return at(book.locate(peer));
    }

    /** A channel to exactly this address. */
    public Channel at(Peer peer) {
        Metadata headers = new Metadata();
        headers.put(PeerNames.FROM, PeerNames.of(self));
        headers.put(PeerNames.FROM_ADDRESS, self.getAddress());
        headers.put(PeerNames.TO, PeerNames.of(peer));
        headers.put(PeerNames.CLUSTER, cluster);
        return ClientInterceptors.intercept(link(peer), MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    public PeerServiceGrpc.PeerServiceStub calling(Peer peer, Duration patience) {
        return PeerServiceGrpc.newStub(to(peer)).withDeadlineAfter(patience.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Connects ahead of need. A candidate that first has to dial every voter takes longer than an election allows. */
    public void warm(Peer peer) {
        link(peer);
    }

    private synchronized Link link(Peer peer) {
        if (closed) {
            throw Replies.refusal(Status.UNAVAILABLE, self.getId() + " is closed");
        }
        String key = peer.getId() + "=" + peer.getAddress();
        Link link = links.get(key);
        if (link != null && !link.isBroken(patienceNanos)) {
            return link;
        }
        if (link != null) {
            link.close();
        } else {
            closeBroken();
        }
        if (link == null && links.size() >= MAX_LINKS) {
            Iterator<Link> leastRecent = links.values().iterator();
            leastRecent.next().close();
            leastRecent.remove();
        }
        Link dialled = dial(peer);
        links.put(key, dialled);
        return dialled;
    }

    /** Or gRPC would go on dialling the address of every node that has ever been a member. */
    private void closeBroken() {
        List<Link> broken = links.values().stream()
                .filter(old -> old.isBroken(patienceNanos))
                .toList();
        broken.forEach(Link::close);
        links.values().removeAll(broken);
    }

    private Link dial(Peer peer) {
        Address address = Address.parse(peer.getAddress()).raft();
        ChannelCredentials credentials = InsecureChannelCredentials.create();
        if (tls != null) {
            // Discovery gives an address with no id, and any node may answer a hello there.
            credentials = peer.getId().isEmpty() ? tls.channelCredentials() : tls.channelCredentials(peer.getId());
        }
        return new Link(NettyChannelBuilder.forAddress(address.host(), address.port(), credentials)
                .eventLoopGroup(loop)
                .channelType(NioSocketChannel.class)
                .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
                .directExecutor()
                .offloadExecutor(lookups)
                .proxyDetector(target -> null)
                .disableRetry()
                .disableServiceConfigLookUp()
                .idleTimeout(365, TimeUnit.DAYS)
                .flowControlWindow(MAX_MESSAGE_BYTES)
                .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                .build());
    }

    @Override
    public synchronized void close() {
        closed = true;
        links.values().forEach(Link::close);
        links.clear();
        lookups.shutdownNow();
    }
}
