package io.evenkeel.internal.http;

import com.google.common.util.concurrent.Uninterruptibles;
import io.evenkeel.internal.metrics.NodeMetrics;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.GetJobsRequest;
import io.evenkeel.proto.v1.History;
import io.evenkeel.proto.v1.JobList;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The HTTP port, and the one thread that serves it. */
public final class HttpEndpoint implements AutoCloseable {
    /** One read is this small, which also bounds how many requests a client can have waiting. */
    private static final int READ_BYTES = 1024;

    private final EventLoopGroup loop;
    private final ChannelGroup sockets;
    private final ChannelFuture bound;
    private volatile @Nullable Thread thread;

    /** Returns once the port is bound. The suppliers are called on the HTTP thread, and must not block. */
    public static HttpEndpoint start(
            String id,
            InetSocketAddress address,
            int connections,
            Supplier<ClusterStatus> status,
            Supplier<History> history,
            Function<GetJobsRequest, JobList> jobs,
            NodeMetrics metrics)
            throws IOException {
        return start(
                id,
                address,
                new Routes(status, history, jobs, metrics),
                HttpLimits.DEFAULT.withConnections(connections));
    }

    static HttpEndpoint start(String id, InetSocketAddress address, Routes routes, HttpLimits limits)
            throws IOException {
        if (address.isUnresolved()) {
            throw new UnknownHostException("no such host: " + address.getHostString());
        }
        HttpEndpoint endpoint = new HttpEndpoint(id, address, routes, limits);
        Throwable failure = endpoint.bound.awaitUninterruptibly().cause();
        if (failure != null) {
            endpoint.close();
            throw failure instanceof IOException refusal ? refusal : new IOException(failure.toString(), failure);
        }
        endpoint.sockets.add(endpoint.bound.channel());
        return endpoint;
    }

    @SuppressWarnings("deprecation") // Its replacement is not in Netty 4.1, which an application may impose.
    private HttpEndpoint(String id, InetSocketAddress address, Routes routes, HttpLimits limits) {
        loop = new NioEventLoopGroup(1, (Runnable work) -> {
            Thread created = new FastThreadLocalThread(work, "evenkeel-" + id + "-http");
            created.setDaemon(true);
            thread = created;
            return created;
        });
        sockets = new DefaultChannelGroup(loop.next(), /* stayClosed= */ true);
        Connection.Shared shared = new Connection.Shared(
                routes,
                limits,
                new OpenConnections<>(limits),
                new ThrottledQueue(loop.next()),
                new ThrottledQueue(loop.next()));
        bound = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                // A pool would hold megabytes for a few small answers a second.
                .childOption(ChannelOption.ALLOCATOR, new UnpooledByteBufAllocator(false))
                .childOption(ChannelOption.RCVBUF_ALLOCATOR, new FixedRecvByteBufAllocator(READ_BYTES))
                .childOption(ChannelOption.AUTO_READ, false)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel socket) {
                        sockets.add(socket);
                        HttpDecoderConfig sizes = new HttpDecoderConfig()
                                .setMaxInitialLineLength(HttpLimits.LINE_BYTES)
                                .setMaxHeaderSize(HttpLimits.HEADER_BYTES);
                        socket.pipeline().addLast(new HttpServerCodec(sizes), new Connection(socket, shared));
                    }
                })
                .bind(address);
    }

    /** Where it listens, with the real port if 0 was asked for. */
    public InetSocketAddress address() {
        return (InetSocketAddress) bound.channel().localAddress();
    }

    /** Closes the port and every connection, and returns when the thread has ended. */
    @Override
    public synchronized void close() {
        if (loop.isShuttingDown()) {
            return;
        }
        // A loop that is told to stop while it runs tasks can end without closing its sockets.
        sockets.close().awaitUninterruptibly();
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
        Thread ending = thread;
        if (ending != null) {
            Uninterruptibles.joinUninterruptibly(ending);
        }
    }
}
