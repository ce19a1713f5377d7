package io.evenkeel.internal.transport;

import io.grpc.ForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Refuses a request that does not parse. Left to gRPC, it is an UNKNOWN error and a stack trace in the host's log. */
final class Unreadable {
    private Unreadable() {}

    static ServerServiceDefinition refusedBy(ServerServiceDefinition service) {
        ServiceDescriptor.Builder descriptor = ServiceDescriptor.newBuilder(
                        service.getServiceDescriptor().getName())
                .setSchemaDescriptor(service.getServiceDescriptor().getSchemaDescriptor());
        List<ServerMethodDefinition<?, ?>> methods = new ArrayList<>();
        service.getMethods().forEach(method -> methods.add(guarded(method)));
        methods.forEach(method -> descriptor.addMethod(method.getMethodDescriptor()));
        ServerServiceDefinition.Builder guarded = ServerServiceDefinition.builder(descriptor.build());
        methods.forEach(guarded::addMethod);
        return guarded.build();
    }

    private static <Q, A> ServerMethodDefinition<Optional<Q>, A> guarded(ServerMethodDefinition<Q, A> method) {
        MethodDescriptor<Q, A> strict = method.getMethodDescriptor();
        return ServerMethodDefinition.create(
                strict.toBuilder(new Lenient<>(strict.getRequestMarshaller()), strict.getResponseMarshaller())
                        .build(),
                (call, headers) -> new Filter<>(
                        call, method.getServerCallHandler().startCall(new Retyped<>(call, strict), headers)));
    }

    private record Lenient<Q>(MethodDescriptor.Marshaller<Q> strict)
            implements MethodDescriptor.Marshaller<Optional<Q>> {
        @Override
        public InputStream stream(Optional<Q> request) {
            return strict.stream(request.orElseThrow());
        }

        @Override
        public Optional<Q> parse(InputStream bytes) {
            try {
                return Optional.of(strict.parse(bytes));
            } catch (StatusRuntimeException e) {
                return Optional.empty();
            }
        }
    }

    private static final class Filter<Q> extends ServerCall.Listener<Optional<Q>> {
        private final ServerCall<?, ?> call;
        private final ServerCall.Listener<Q> handler;
        private boolean refused;

        Filter(ServerCall<?, ?> call, ServerCall.Listener<Q> handler) {
            this.call = call;
            this.handler = handler;
        }

        @Override
        public void onMessage(Optional<Q> request) {
            if (!refused && request.isPresent()) {
                handler.onMessage(request.get());
            } else if (!refused) {
                refused = true;
                // To a streaming handler this is a broken stream, after which it sends nothing.
                handler.onCancel();
                call.close(
                        Status.INVALID_ARGUMENT.withDescription("the request is not a well-formed message"),
                        new Metadata());
            }
        }

        @Override
        public void onHalfClose() {
            unlessRefused(handler::onHalfClose);
        }

        @Override
        public void onCancel() {
            unlessRefused(handler::onCancel);
        }

        @Override
        public void onComplete() {
            unlessRefused(handler::onComplete);
        }

        @Override
        public void onReady() {
            unlessRefused(handler::onReady);
        }

        private void unlessRefused(Runnable event) {
            if (!refused) {
                event.run();
            }
        }
    }

    /** The same call, under the request type that its handler expects. */
    private static final class Retyped<Q, A> extends ForwardingServerCall<Q, A> {
        private final ServerCall<?, A> call;
        private final MethodDescriptor<Q, A> method;

        Retyped(ServerCall<?, A> call, MethodDescriptor<Q, A> method) {
            this.call = call;
            this.method = method;
        }

        @Override
        @SuppressWarnings("unchecked") // Only the descriptor mentions the request type.
        protected ServerCall<Q, A> delegate() {
            return (ServerCall<Q, A>) call;
        }

        @Override
        public MethodDescriptor<Q, A> getMethodDescriptor() {
            return method;
        }
    }
}
