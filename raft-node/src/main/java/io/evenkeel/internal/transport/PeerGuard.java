package io.evenkeel.internal.transport;

import io.evenkeel.client.internal.Address;
import io.evenkeel.client.internal.tls.Identity;
import io.evenkeel.client.internal.tls.Role;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerServiceGrpc;
import io.evenkeel.state.log.Limits;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * Guards the Raft port. Ratis answers a call whoever it was meant for, so an empty node at a dead member's address
 * would be counted as that member; and it takes a caller's word for who that is.
 */
public final class PeerGuard implements ServerInterceptor {
    private static final Context.Key<Peer> CALLER = Context.key("caller");
    private static final Status CUT_OFF = Status.UNAVAILABLE.withDescription("cut off");

    private final Peer self;
    private final boolean secured;
    private final Links links;
    private final AddressBook book;
    private final Predicate<String> reachable;
    private final BiConsumer<Peer, String> firstReleaseCalls;

    /**
     * @param reachable whether calls from the node with that id get through; only a test cluster says no
     * @param firstReleaseCalls told of each refused caller of the first release, and of its cluster
     */
    public PeerGuard(
            Peer self,
            boolean secured,
            Links links,
            AddressBook book,
            Predicate<String> reachable,
            BiConsumer<Peer, String> firstReleaseCalls) {
        this.self = self;
        this.secured = secured;
        this.links = links;
        this.book = book;
        this.reachable = reachable;
        this.firstReleaseCalls = firstReleaseCalls;
    }

    /** The verified caller of the call being handled on this thread. */
    public static Peer caller() {
        return Objects.requireNonNull(CALLER.get());
    }

    public static StatusRuntimeException speaksForAnother(Peer caller) {
        return Replies.refusal(Status.PERMISSION_DENIED, caller.getId() + " may speak only for itself");
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Peer caller = PeerNames.parse(
                Objects.requireNonNullElse(headers.get(PeerNames.FROM), ""),
                Objects.requireNonNullElse(headers.get(PeerNames.FROM_ADDRESS), ""));
        Status verdict = checkCaller(call, caller);
        boolean ours = !links.cluster().isEmpty() && links.cluster().equals(headers.get(PeerNames.CLUSTER));
        if (verdict.isOk() && !isHello(call)) {
            String addressee = Objects.requireNonNullElse(headers.get(PeerNames.TO), "");
            verdict = FirstRelease.clusterIn(headers)
                    .map(cluster -> refuseFirstRelease(caller, cluster, addressee))
                    .orElseGet(() -> checkAddressee(ours, addressee));
        }
        if (!verdict.isOk()) {
            call.close(verdict, new Metadata());
            return new ServerCall.Listener<>() {};
        }
        if (ours) {
            book.heardFrom(caller);
        }
        return whileReachable(
                caller, call, Contexts.interceptCall(Context.current().withValue(CALLER, caller), call, headers, next));
    }

    /** A stream can outlast the moment at which its caller is cut off. */
    private <Q> ServerCall.Listener<Q> whileReachable(
            Peer caller, ServerCall<Q, ?> call, ServerCall.Listener<Q> handler) {
        if (call.getMethodDescriptor().getType().clientSendsOneMessage()) {
            return handler;
        }
        return new SimpleForwardingServerCallListener<>(handler) {
            @Override
            public void onMessage(Q request) {
                if (reachable.test(caller.getId())) {
                    super.onMessage(request);
                } else {
                    call.close(CUT_OFF, new Metadata());
                }
            }
        };
    }

    private Status checkCaller(ServerCall<?, ?> call, Peer caller) {
        if (secured) {
            Optional<Identity> node = Optional.ofNullable(call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION))
                    .flatMap(Identity::of)
                    .filter(identity -> identity.role() == Role.NODE);
            if (node.isEmpty()) {
                return Status.PERMISSION_DENIED.withDescription("only a node's certificate opens the Raft port");
            }
            if (!node.get().mayBeNode(caller.getId())) {
                return Status.PERMISSION_DENIED.withDescription(node.get().name() + " may speak only for itself");
            }
        }
        if (!Limits.isValidId(caller.getId()) || !Limits.isValidId(caller.getIncarnation()) || !hasAddress(caller)) {
            return Status.INVALID_ARGUMENT.withDescription("this is the Raft port, and the caller is not a node");
        }
        return reachable.test(caller.getId()) ? Status.OK : CUT_OFF;
    }

    private Status refuseFirstRelease(Peer caller, String cluster, String addressee) {
        if (PeerNames.parse(addressee, "").getId().equals(self.getId())) {
            firstReleaseCalls.accept(caller, cluster);
        }
        return Status.UNAVAILABLE.withDescription(self.getId() + " runs a later release; " + FirstRelease.ADVICE);
    }

    private Status checkAddressee(boolean ours, String addressee) {
        if (!ours) {
            return Status.UNAVAILABLE.withDescription(self.getId() + " is not in the caller's cluster");
        }
        return PeerNames.of(self).equals(addressee)
                ? Status.OK
                : Status.UNAVAILABLE.withDescription("another node answers at that address: " + PeerNames.of(self));
    }

    private static boolean hasAddress(Peer caller) {
        try {
            return Address.parse(caller.getAddress()).port() > 0;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static boolean isHello(ServerCall<?, ?> call) {
        return call.getMethodDescriptor()
                .getFullMethodName()
                .equals(PeerServiceGrpc.getHelloMethod().getFullMethodName());
    }
}
