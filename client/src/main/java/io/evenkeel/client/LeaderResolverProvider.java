package io.evenkeel.client;

import io.evenkeel.client.internal.channel.Connections;
import io.grpc.NameResolver;
import io.grpc.NameResolverProvider;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an application's gRPC channel pointed at the leader's {@code app-address}. gRPC finds it on the class path. A
 * target is {@code evenkeel:///host:port,host:port}, with {@code ?tls-dir=DIR} if the cluster uses TLS.
 */
public final class LeaderResolverProvider extends NameResolverProvider {
    private static final String SCHEME = "evenkeel";
    private static final String TLS_DIR = "tls-dir=";

    @Override
    public @Nullable NameResolver newNameResolver(URI target, NameResolver.Args args) {
        if (!SCHEME.equals(target.getScheme())) {
            return null;
        }
        String path = target.getPath() == null ? "" : target.getPath();
        String endpoints = (target.getAuthority() == null ? "" : target.getAuthority()) + path.replace('/', ',');
        LeaderClient.Builder client = LeaderClient.builder(endpoints);
        String query = target.getQuery();
        if (query != null) {
            if (!query.startsWith(TLS_DIR)) {
                throw new IllegalArgumentException("'" + query + "' is not an option; the only one is tls-dir=DIR");
            }
            client.tlsDir(Path.of(query.substring(TLS_DIR.length())));
        }
        return new LeaderResolver(client, Connections.parse(endpoints).get(0).toString(), args);
    }

    @Override
    public String getDefaultScheme() {
        return SCHEME;
    }

    @Override
    protected boolean isAvailable() {
        return true;
    }

    /** Below DNS, so that a target with no scheme never comes here. */
    @Override
    protected int priority() {
        return 0;
    }
}
