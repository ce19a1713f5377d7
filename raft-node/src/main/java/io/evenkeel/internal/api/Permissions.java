package io.evenkeel.internal.api;

import io.evenkeel.client.internal.tls.Identity;
import io.evenkeel.client.internal.tls.Role;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.util.Optional;
import java.util.Set;

/** Under TLS, lets a reader read, and keeps every other call for administrators and nodes. */
final class Permissions implements ServerInterceptor {
    private static final Set<String> READS =
            Set.of("GetLeader", "WatchLeader", "GetStatus", "WatchStatus", "GetHistory", "GetJobs");

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        String method = String.valueOf(call.getMethodDescriptor().getBareMethodName());
        if (READS.contains(method) || roleOf(call) != Role.READER) {
            return next.startCall(call, headers);
        }
        call.close(
                Status.PERMISSION_DENIED.withDescription(
                        method + " needs an administrator's certificate, not a reader's"),
                new Metadata());
        return new ServerCall.Listener<>() {};
    }

    private static Role roleOf(ServerCall<?, ?> call) {
        return Optional.ofNullable(call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION))
                .flatMap(Identity::of)
                .map(Identity::role)
                .orElse(Role.READER);
    }
}
