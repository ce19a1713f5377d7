package io.evenkeel.testcertificates;

import static java.util.stream.Collectors.joining;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;

/** A CA that lives in memory. It shares no code with {@code evenkeel certs}, as a user's own CA would not. */
public final class TestAuthority {
    /** When a certificate is valid, counted from now. */
    public record Validity(Duration from, Duration until) {
        public static final Validity CURRENT = new Validity(-9, 9);
        public static final Validity EXPIRED = new Validity(-9, -1);
        public static final Validity NOT_YET = new Validity(1, 2);

        public Validity(int fromDay, int untilDay) {
            this(Duration.ofDays(fromDay), Duration.ofDays(untilDay));
        }
    }

    private final X509Bundle own;

    public TestAuthority() {
        this(Validity.CURRENT);
    }

    public TestAuthority(Validity validity) {
        own = build(builder("CN=" + UUID.randomUUID(), validity).setIsCertificateAuthority(true)::buildSelfSigned);
    }

    /** A key and its certificate for 127.0.0.1. The role is {@code node}, {@code admin} or {@code reader}. */
    public X509Bundle issue(String role, String name, Validity validity) {
        return issue(role, name, "127.0.0.1", validity);
    }

    public X509Bundle issue(String role, String name, String ip, Validity validity) {
        CertificateBuilder builder = builder("CN=" + name + ",OU=evenkeel-" + role, validity)
                .addSanIpAddress(ip)
                .addExtendedKeyUsageClientAuth();
        if (role.equals("node")) {
            builder.addExtendedKeyUsageServerAuth();
        }
        return build(() -> builder.buildIssuedBy(own));
    }

    /** Lays out folders as {@code evenkeel certs} does, for n1 to n3. Each trusts this CA and the others. */
    public void writeSet(Path dir, Validity validity, TestAuthority... alsoTrusted) throws IOException {
        String trusted = pemOf(this) + pemOf(alsoTrusted);
        for (String id : List.of("n1", "n2", "n3")) {
            writeFolder(dir.resolve("nodes").resolve(id), issue("node", id, validity), trusted);
        }
        for (String role : List.of("admin", "reader")) {
            writeFolder(dir.resolve(role), issue(role, role, validity), trusted);
        }
        Files.writeString(dir.resolve("ca.crt"), trusted);
    }

    public static void writeFolder(Path dir, X509Bundle holder, String trustedPem) throws IOException {
        Files.createDirectories(dir);
        Files.writeString(dir.resolve("ca.crt"), trustedPem);
        Files.writeString(dir.resolve("tls.key"), holder.getPrivateKeyPEM());
        Files.writeString(dir.resolve("tls.crt"), holder.getCertificatePEM());
    }

    /** The text of a {@code ca.crt} that trusts these. */
    public static String pemOf(TestAuthority... authorities) {
        return Arrays.stream(authorities)
                .map(each -> each.own.getCertificatePEM())
                .collect(joining());
    }

    private static CertificateBuilder builder(String subject, Validity validity) {
        Instant now = Instant.now();
        return new CertificateBuilder()
                .subject(subject)
                .notBefore(now.plus(validity.from()))
                .notAfter(now.plus(validity.until()));
    }

    private static X509Bundle build(Callable<X509Bundle> builder) {
        try {
            return builder.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
