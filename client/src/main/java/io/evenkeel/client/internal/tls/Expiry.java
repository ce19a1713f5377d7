package io.evenkeel.client.internal.tls;

import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;

/** The dates of a certificate that is in use, and the file that it came from. */
public record Expiry(Path file, Instant from, Instant until) {
    private static final Duration LONGEST_NOTICE = Duration.ofDays(30);

    static Expiry of(Path file, X509Certificate certificate) {
        return new Expiry(
                file,
                certificate.getNotBefore().toInstant(),
                certificate.getNotAfter().toInstant());
    }

    public boolean isPast(Instant now) {
        return now.isAfter(until);
    }

    /** cert-manager and its like renew with a third of the lifetime left, so with a fifth left a renewal is overdue. */
    public boolean isNear(Instant now) {
        Duration left = Duration.between(now, until);
        return left.compareTo(LONGEST_NOTICE) < 0 && left.multipliedBy(5).compareTo(Duration.between(from, until)) < 0;
    }

    public String describe(Instant now) {
        return file + (isPast(now) ? " expired at " : " expires at ") + until + "; renew it";
    }
}
