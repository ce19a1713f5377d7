package io.evenkeel.client;

import io.evenkeel.client.internal.JobNames;
import io.evenkeel.client.internal.channel.Connections;
import io.grpc.NameResolver;
import io.grpc.NameResolverProvider;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an application's gRPC channel pointed at the leader's {@code app-address}. gRPC finds it on the class path. A
 * target is {@code evenkeel:///host:port,host:port}, with any of {@code ?job=NAME&tls-dir=DIR&idempotent=true}.
 */
public final class LeaderResolverProvider extends NameResolverProvider {
    private static final String SCHEME = "evenkeel";

    @Override
    public @Nullable NameResolver newNameResolver(URI target, NameResolver.Args args) {
        if (!SCHEME.equals(target.getScheme())) {
            return null;
        }
        String path = target.getPath() == null ? "" : target.getPath();
        String endpoints = (target.getAuthority() == null ? "" : target.getAuthority()) + path.replace('/', ',');
        LeaderClient.Builder client = LeaderClient.builder(endpoints);
        String job = JobNames.DEFAULT;
        boolean idempotent = false;
        // A directory may have '&' in its name, so only one that begins an option ends the last.
        for (String option :
                target.getQuery() == null ? new String[0] : target.getQuery().split("&(?=[a-z-]+=)", -1)) {
            String value = option.substring(option.indexOf('=') + 1);
            if (option.startsWith("job=")) {
                job = JobNames.check(value);
            } else if (option.startsWith("tls-dir=")) {
                client.tlsDir(Path.of(value));
            } else if (option.matches("idempotent=(true|false)")) {
                idempotent = Boolean.parseBoolean(value);
            } else {
                throw new IllegalArgumentException(
                        "'" + option + "' is not an option; there are job=NAME, tls-dir=DIR and idempotent=true");
            }
        }
        return new LeaderResolver(
                client, job, idempotent, Connections.parse(endpoints).get(0).toString(), args);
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
