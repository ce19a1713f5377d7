package io.evenkeel.client.internal.channel;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.client.internal.Address;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One node that a client may ask. */
public final class Endpoint {
    private final Address address;
    private final boolean usesTls;
    private final Supplier<ManagedChannel> opener;
    private @Nullable ManagedChannel channel;
    private boolean closed;

    Endpoint(Address address, boolean usesTls, Supplier<ManagedChannel> opener) {
        this.address = address;
        this.usesTls = usesTls;
        this.opener = opener;
    }

    public Address address() {
        return address;
    }

    public synchronized Channel channel() {
        if (channel == null) {
            if (closed) {
                throw new IllegalStateException("the client is closed");
            }
            channel = opener.get();
        }
        return channel;
    }

    /**
     * Notes a failed call, and describes it. The next call looks the name up and connects afresh: gRPC would otherwise
     * back off for up to two minutes, or keep using a connection whose other end has vanished.
     */
    public String failed(Status status) {
        ManagedChannel opened = opened();
        if (opened != null) {
            opened.enterIdle();
        }
        return address + ": " + describe(status);
    }

    private String describe(Status status) {
        if (status.getCode() == Status.Code.DEADLINE_EXCEEDED) {
            return "no answer in time";
        }
        boolean inHandshake = false;
        Throwable root = null;
        for (Throwable cause = status.getCause(); cause != null; cause = cause.getCause()) {
            inHandshake |= cause instanceof SSLException;
            root = cause;
        }
        if (root instanceof UnknownHostException) {
            return "unknown host";
        }
        String detail = root != null && root.getMessage() != null ? root.getMessage() : status.getDescription();
        detail = String.valueOf(detail == null ? status.getCode() : detail)
                .lines()
                .findFirst()
                .orElse("");
        if (root instanceof ConnectException) {
            return detail.toLowerCase(Locale.ROOT);
        }
        if (inHandshake) {
            return detail.startsWith("not an SSL/TLS record") ? "it does not use TLS" : "TLS failed: " + detail;
        }
        if (detail.startsWith("First received frame was not SETTINGS")) {
            return "it does not speak gRPC (a node's HTTP port is 2 above its gRPC port)";
        }
        return detail + hint(status);
    }

    private String hint(Status status) {
        return switch (status.getCode()) {
            case UNIMPLEMENTED -> " (is that a node's gRPC port?)";
            case UNAVAILABLE, INTERNAL, UNKNOWN ->
                usesTls ? " (it stopped, or refused this certificate)" : " (it stopped, needs TLS, or is not gRPC)";
            default -> "";
        };
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        ManagedChannel opened = opened();
        if (opened != null) {
            opened.shutdownNow();
        }
    }

    void awaitClosed() throws InterruptedException {
        ManagedChannel opened = opened();
        if (opened != null) {
            opened.awaitTermination(2, SECONDS);
        }
    }

    private synchronized @Nullable ManagedChannel opened() {
        return channel;
    }
}
