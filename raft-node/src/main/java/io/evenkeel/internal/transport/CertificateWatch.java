package io.evenkeel.internal.transport;

import io.evenkeel.client.internal.tls.Expiry;
import io.evenkeel.client.internal.tls.TlsFiles;
import io.evenkeel.internal.threads.Log;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.proto.v1.ClusterStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a node's certificate in step with its files, and tells of its expiry, which open connections would hide. */
public final class CertificateWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CertificateWatch.class);
    private static final Duration REMINDER = Duration.ofDays(1);

    private final String id;
    private final TlsFiles tls;
    private final Log log;
    private final Thread thread;
    private String told = "";
    private Instant remindAt = Instant.MIN;

    public CertificateWatch(String id, TlsFiles tls, Threads threads) {
        this.id = id;
        this.tls = tls;
        this.log = threads.log();
        this.thread = threads.start("certificates", () -> tls.reloadUntilInterrupted(this::warnOfExpiry));
    }

    /** Present once the other end of every new connection refuses this node. */
    public Optional<String> problem() {
        Instant now = Instant.now();
        return Optional.of(tls.ownExpiry()).filter(own -> own.isPast(now)).map(own -> own.describe(now));
    }

    public void addTo(ClusterStatus.Builder status) {
        Instant now = Instant.now();
        Expiry expiry = tls.firstExpiry();
        status.setCertificateExpiryMillis(expiry.until().toEpochMilli());
        if (expiry.isNear(now)) {
            status.setCertificateExpiring(true).addWarnings(id + ": " + expiry.describe(now));
        }
    }

    private void warnOfExpiry() {
        Instant now = Instant.now();
        Expiry expiry = tls.firstExpiry();
        if (expiry.isNear(now) && (now.isAfter(remindAt) || !told.equals(expiry.describe(now)))) {
            told = expiry.describe(now);
            remindAt = now.plus(REMINDER);
            log.warn(LOG, "{}: {}", id, told);
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
