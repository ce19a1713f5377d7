package io.evenkeel.internal.transport;

import com.google.common.base.Throwables;
import io.evenkeel.EvenkeelException;
import io.grpc.Server;
import io.grpc.ServerCredentials;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A gRPC server with an event loop of its own, so that a crowd on one port does not delay the other. */
public final class GrpcPort implements AutoCloseable {
    /** Limits on what callers may ask of the port. */
    public record Bounds(int connections, int calls, int callsPerConnection, int messageBytes) {}

    private final Server server;

    private GrpcPort(Server server) {
        this.server = server;
    }

    /** Handlers run on the event loop, and so must not block. */
    public static GrpcPort open(
            String purpose,
            InetSocketAddress address,
            ServerCredentials credentials,
            EventLoopGroup loop,
            Bounds bounds,
            Runnable onRefusal,
            List<ServerServiceDefinition> services) {
        ChannelFactory<ServerChannel> channels = () -> new BoundedChannel(bounds.connections(), onRefusal);
        Server server = NettyServerBuilder.forAddress(address, credentials)
                .channelFactory(channels)
                .bossEventLoopGroup(loop)
                .workerEventLoopGroup(loop)
                .withOption(ChannelOption.SO_REUSEADDR, true)
                .directExecutor()
                .handshakeTimeout(20, TimeUnit.SECONDS)
                .keepAliveTime(60, TimeUnit.SECONDS)
                .permitKeepAliveTime(10, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true)
                .flowControlWindow(Math.max(bounds.messageBytes(), 65_535))
                .maxConcurrentCallsPerConnection(bounds.callsPerConnection())
                .maxInboundMessageSize(bounds.messageBytes())
                .intercept(new CallLimit(bounds.calls()))
                .addServices(services.stream().map(Unreadable::refusedBy).toList())
                .build();
        try {
            return new GrpcPort(server.start());
        } catch (IOException e) {
            server.shutdownNow();
            throw cannotListen(purpose, address, e);
        }
    }

    public static EvenkeelException cannotListen(String purpose, InetSocketAddress address, Exception failure) {
        Throwable cause = Throwables.getRootCause(failure);
        String why = address.isUnresolved() ? "the name does not resolve" : cause.getMessage();
        return new EvenkeelException(
                "cannot listen on %s:%s for %s: %s".formatted(address.getHostString(), address.getPort(), purpose, why),
                failure);
    }

    /** Lets answers that are on their way get out, then cuts the rest. */
    @Override
    public void close() {
        try {
            if (!server.shutdown().awaitTermination(100, TimeUnit.MILLISECONDS)) {
                server.shutdownNow().awaitTermination(2, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            server.shutdownNow();
            Thread.currentThread().interrupt();
        }
    }

    /** Hangs up on connections past the limit before they cost a handshake. */
    private static final class BoundedChannel extends NioServerSocketChannel {
        private final int limit;
        private final Runnable onRefusal;
        private final AtomicInteger open = new AtomicInteger();

        BoundedChannel(int limit, Runnable onRefusal) {
            this.limit = limit;
            this.onRefusal = onRefusal;
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // Netty's addListener returns the future it was called on.
        protected int doReadMessages(List<Object> accepted) throws Exception {
            if (super.doReadMessages(accepted) == 0) {
                return 0;
            }
            NioSocketChannel connection = (NioSocketChannel) accepted.get(accepted.size() - 1);
            if (open.get() >= limit) {
                accepted.remove(accepted.size() - 1);
                connection.unsafe().closeForcibly();
                onRefusal.run();
                return 0;
            }
            open.incrementAndGet();
            connection.closeFuture().addListener(closed -> open.decrementAndGet());
            return 1;
        }
    }
}
