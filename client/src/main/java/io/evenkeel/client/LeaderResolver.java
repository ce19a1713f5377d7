package io.evenkeel.client;

import io.evenkeel.client.internal.Address;
import io.evenkeel.client.internal.JobNames;
import io.grpc.Attributes;
import io.grpc.EquivalentAddressGroup;
import io.grpc.NameResolver;
import io.grpc.Status;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Resolves to the leader's application, or to UNAVAILABLE while there is none. Lives in the channel's sync context.
 *
 * <p>It runs on the application's gRPC, which may be as old as 1.60, while the rest of the client runs on a renamed
 * copy. So it uses nothing newer, and passes no gRPC type to the rest.
 */
final class LeaderResolver extends NameResolver implements LeaderWatcher {
    private interface Outcome {
        void tell(Listener2 channel);
    }

    private final LeaderClient.Builder builder;
    private final String job;
    private final ConfigOrError serviceConfig;
    private final String authority;
    private final Args args;
    private final Executor blocking;
    private @Nullable Listener2 listener;
    private @Nullable LeaderClient client;
    private @Nullable Supplier<Outcome> lookUp;
    private long generation;

    LeaderResolver(LeaderClient.Builder builder, String job, boolean idempotent, String authority, Args args) {
        this.job = job;
        this.serviceConfig = args.getServiceConfigParser().parseServiceConfig(serviceConfig(idempotent));
        this.builder = builder;
        this.authority = authority;
        this.args = args;
        this.blocking = Optional.ofNullable(args.getOffloadExecutor()).orElse(Runnable::run);
    }

    @Override
    public String getServiceAuthority() {
        return authority;
    }

    @Override
    public void start(Listener2 channel) {
        listener = channel;
        refresh();
    }

    /** The leader is pushed to us, but its name may have moved to a new address, or the TLS files may have appeared. */
    @Override
    public void refresh() {
        if (listener == null) {
            return;
        }
        if (client == null) {
            try {
                client = builder.build();
                client.watch(job, this);
            } catch (IllegalArgumentException e) {
                publish(++generation, unavailable(String.valueOf(e.getMessage())));
            }
        } else if (lookUp != null) {
            resolve(lookUp);
        }
    }

    @Override
    public void shutdown() {
        listener = null;
        if (client != null) {
            blocking.execute(client::close);
        }
    }

    @Override
    public void onLeader(Optional<KnownLeader> leader) {
        args.getSynchronizationContext()
                .execute(() -> resolve(() -> leader.map(this::addressesOf).orElseGet(this::noLeader)));
    }

    @Override
    public void onUnreachable(UnreachableException cause) {
        args.getSynchronizationContext().execute(() -> resolve(() -> unavailable(String.valueOf(cause.getMessage()))));
    }

    private void resolve(Supplier<Outcome> latest) {
        if (listener == null) {
            return;
        }
        lookUp = latest;
        long begun = ++generation;
        blocking.execute(() -> {
            Outcome result = latest.get();
            args.getSynchronizationContext().execute(() -> publish(begun, result));
        });
    }

    private void publish(long begun, Outcome result) {
        if (listener != null && begun == generation) {
            result.tell(listener);
        }
    }

    /**
     * A server that no longer leads refuses with ABORTED, which gRPC itself never gives, so such a call has not run and
     * can be sent again. UNAVAILABLE also ends a call that was running when its server died. The balancer is named
     * because round_robin would go on using a deposed leader while there is no other.
     */
    private static Map<String, ?> serviceConfig(boolean idempotent) {
        Map<String, ?> retries = Map.of(
                "retryableStatusCodes",
                idempotent ? List.of("ABORTED", "UNAVAILABLE") : List.of("ABORTED"),
                "maxAttempts",
                5.0,
                "initialBackoff",
                "0.08s",
                "backoffMultiplier",
                4.0,
                "maxBackoff",
                "5s");
        return Map.of(
                "loadBalancingConfig", List.of(Map.of("pick_first", Map.of())),
                "methodConfig", List.of(Map.of("name", List.of(Map.of()), "retryPolicy", retries)));
    }

    private Outcome noLeader() {
        return unavailable(job.equals(JobNames.DEFAULT) ? "no leader" : "no leader for the job " + job);
    }

    @SuppressWarnings("deprecation") // The replacement for setAddresses is not in gRPC 1.60.
    private Outcome addressesOf(KnownLeader leader) {
        if (leader.appAddress().isEmpty()) {
            return unavailable(leader.id() + " leads but has no app-address");
        }
        try {
            Address address = Address.parse(leader.appAddress().get());
            // The application's TLS must be checked against the leader's name, not the first endpoint's.
            Attributes name = Attributes.newBuilder()
                    .set(EquivalentAddressGroup.ATTR_AUTHORITY_OVERRIDE, address.toString())
                    .build();
            List<EquivalentAddressGroup> found = Arrays.stream(InetAddress.getAllByName(address.host()))
                    .map(ip -> new EquivalentAddressGroup(new InetSocketAddress(ip, address.port()), name))
                    .toList();
            return channel -> channel.onResult(ResolutionResult.newBuilder()
                    .setAddresses(found)
                    .setServiceConfig(serviceConfig)
                    .build());
        } catch (IllegalArgumentException | UnknownHostException e) {
            return unavailable("the app-address of " + leader.id() + " is unusable: " + e.getMessage());
        }
    }

    private static Outcome unavailable(String why) {
        return channel -> channel.onError(Status.UNAVAILABLE.withDescription("evenkeel: " + why));
    }
}
