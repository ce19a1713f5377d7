package io.evenkeel.client.internal.channel;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.evenkeel.client.internal.Address;
import io.evenkeel.client.internal.tls.TlsFiles;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** A channel to each endpoint, and the threads behind them. Nothing connects until it is used. */
public final class Connections implements AutoCloseable {
    private static final int MAX_ENDPOINTS = 100;

    private final EventLoopGroup group;
    private final ExecutorService workers;
    private final List<Endpoint> endpoints;
    private final @Nullable Future<?> reloading;

    @SuppressWarnings("deprecation") // Its successor is missing from Netty 4.1, where Spring Boot 3 holds its users.
    public Connections(List<Address> addresses, @Nullable Path tlsDir) {
        TlsFiles tls = tlsDir == null ? null : TlsFiles.forClient(tlsDir);
        ChannelCredentials credentials = tls == null ? InsecureChannelCredentials.create() : tls.channelCredentials();
        group = new NioEventLoopGroup(1, daemons("evenkeel-client-io"));
        workers = Executors.newCachedThreadPool(daemons("evenkeel-client-worker"));
        reloading = tls == null ? null : workers.submit(() -> tls.reloadUntilInterrupted(() -> {}));
        endpoints = addresses.stream()
                .map(address -> new Endpoint(address, tlsDir != null, () -> open(address, credentials)))
                .toList();
    }

    /** Reads {@code host:port,host:port}. A member list, with {@code id=} before each address, is taken too. */
    public static List<Address> parse(String list) {
        List<Address> addresses = Arrays.stream(list.split("[,\\s]+", -1))
                .filter(entry -> !entry.isEmpty())
                .map(entry -> Address.parse(entry.substring(entry.indexOf('=') + 1)))
                .distinct()
                .toList();
        if (addresses.isEmpty() || addresses.size() > MAX_ENDPOINTS) {
            throw new IllegalArgumentException("give 1 to " + MAX_ENDPOINTS + " endpoints, as HOST:PORT,HOST:PORT");
        }
        return addresses;
    }

    public List<Endpoint> endpoints() {
        return endpoints;
    }

    /** The one thread that does the I/O. Nothing may block it. */
    public EventLoop loop() {
        return group.next();
    }

    /** For work that may block. */
    public Executor workers() {
        return workers;
    }

    @Override
    public void close() {
        try {
            endpoints.forEach(Endpoint::close);
            for (Endpoint endpoint : endpoints) {
                endpoint.awaitClosed();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            if (reloading != null) {
                reloading.cancel(true);
            }
            workers.shutdown();
            group.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly(2, SECONDS);
        }
    }

    private ManagedChannel open(Address address, ChannelCredentials credentials) {
        return NettyChannelBuilder.forAddress(address.host(), address.port(), credentials)
                .eventLoopGroup(group)
                .channelType(NioSocketChannel.class)
                .directExecutor()
                .offloadExecutor(workers)
                .disableServiceConfigLookUp()
                .disableRetry()
                .build();
    }

    private static ThreadFactory daemons(String name) {
        return new ThreadFactoryBuilder().setNameFormat(name).setDaemon(true).build();
    }
}
