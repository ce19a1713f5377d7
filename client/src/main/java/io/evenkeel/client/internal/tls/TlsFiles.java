package io.evenkeel.client.internal.tls;

import io.grpc.ChannelCredentials;
import io.grpc.ServerCredentials;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.NettySslContextChannelCredentials;
import io.grpc.netty.NettySslContextServerCredentials;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Credentials for mutual TLS from a directory of PEM files. Each new connection uses the last files that were read and
 * worked. The factories throw IllegalArgumentException with a one-line cause.
 */
public final class TlsFiles {
    private static final List<String> CIPHERS = List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384");

    /**
     * A resumed session shows no certificate, so it would outlive an expiry or a change of CA. The JDK has no switch for
     * one context, but neither sends nor keeps tickets that would last longer than the seven days that TLS 1.3 allows.
     */
    private static final long NO_RESUMPTION_SECONDS = Duration.ofDays(8).toSeconds();

    private static final Duration RELOAD_EVERY = Duration.ofMillis(500);

    private final KeyringFiles files;

    private TlsFiles(KeyringFiles files) {
        this.files = files;
    }

    public static TlsFiles forNode(Path dir, String id) {
        return new TlsFiles(new KeyringFiles(TlsFolder.findNode(dir, id), id));
    }

    public static TlsFiles forClient(Path dir) {
        return new TlsFiles(new KeyringFiles(TlsFolder.findClient(dir), null));
    }

    /** For a thread that nothing else needs, since a disk can stall. */
    public void reloadUntilInterrupted(Runnable afterEach) {
        try {
            while (true) {
                Thread.sleep(RELOAD_EVERY.toMillis());
                reload();
                afterEach.run();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void reload() {
        files.reload();
    }

    public Expiry ownExpiry() {
        return files.current().ownExpiry();
    }

    /** Of its own certificate or of a CA above it, whichever ends first. */
    public Expiry firstExpiry() {
        return files.current().firstExpiry();
    }

    /** Admits any certificate of a trusted CA. What its holder may do is for the services to decide. */
    public ServerCredentials serverCredentials() {
        return NettySslContextServerCredentials.create(
                build(SslContextBuilder.forServer(files.ownKey()).clientAuth(ClientAuth.REQUIRE), null));
    }

    /** For a connection to any node. */
    public ChannelCredentials channelCredentials() {
        return NettySslContextChannelCredentials.create(build(client(), null));
    }

    /** For a connection to this node and no other. */
    public ChannelCredentials channelCredentials(String nodeId) {
        return NettySslContextChannelCredentials.create(build(client(), nodeId));
    }

    private SslContextBuilder client() {
        return SslContextBuilder.forClient().keyManager(files.ownKey());
    }

    // The JDK's provider, whatever the application has on its class path: the rule against resumption depends on it.
    private SslContext build(SslContextBuilder builder, @Nullable String serverId) {
        try {
            return GrpcSslContexts.configure(builder, SslProvider.JDK)
                    .protocols("TLSv1.3")
                    .ciphers(CIPHERS)
                    .sessionTimeout(NO_RESUMPTION_SECONDS)
                    .trustManager(new PeerTrust(files, serverId))
                    .build();
        } catch (SSLException e) {
            throw new IllegalArgumentException("this JDK cannot set up TLS 1.3: " + e.getMessage(), e);
        }
    }
}
