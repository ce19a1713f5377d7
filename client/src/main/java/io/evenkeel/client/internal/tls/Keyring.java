package io.evenkeel.client.internal.tls;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * What one end shows and whom it trusts, checked to work together.
 *
 * @param firstExpiry of its certificate or of a CA above it, whichever ends first
 */
record Keyring(CertifiedKey own, X509TrustManager trust, Expiry ownExpiry, Expiry firstExpiry) {
    private static final Comparator<Expiry> BY_END = Comparator.comparing(Expiry::until);

    /** The key exchange that TLS 1.3 reports. */
    private static final String AUTH_TYPE = "UNKNOWN";

    /**
     * Applies the checks that the other end will, so that a fault is named here and not as a failed handshake there.
     *
     * @param nodeId null for a client
     */
    static Keyring checked(TlsFolder folder, CertifiedKey own, Pem authorities, @Nullable String nodeId) {
        Expiry ownExpiry = Expiry.of(folder.certificate(), own.certificate());
        checkDates(ownExpiry, Instant.now());
        Identity holder = Identity.of(own.certificate());
        if (nodeId != null && !holder.mayBeNode(nodeId)) {
            throw new IllegalArgumentException(folder.certificate() + " belongs to " + holder + "; this node needs OU="
                    + Role.NODE.unit() + " and CN=" + nodeId);
        }
        checkUsage(folder, own.certificate(), "1.3.6.1.5.5.7.3.2", "clientAuth");
        X509TrustManager trust = trustIn(authorities.certificates());
        X509Certificate[] chain = own.chain().toArray(X509Certificate[]::new);
        try {
            trust.checkClientTrusted(chain, AUTH_TYPE);
            if (nodeId != null) {
                checkUsage(folder, own.certificate(), "1.3.6.1.5.5.7.3.1", "serverAuth");
                trust.checkServerTrusted(chain, AUTH_TYPE);
            }
        } catch (CertificateException e) {
            String why = Throwables.getRootCause(e).getMessage();
            throw new IllegalArgumentException(
                    folder.certificate() + " is not accepted by any CA in " + authorities.file() + ": " + why, e);
        }
        Stream<Expiry> root = authorities.certificates().stream()
                .filter(ca -> ca.getSubjectX500Principal().equals(chain[chain.length - 1].getIssuerX500Principal()))
                .map(ca -> Expiry.of(authorities.file(), ca))
                .max(BY_END)
                .stream();
        Stream<Expiry> shown = own.chain().stream().map(link -> Expiry.of(folder.certificate(), link));
        Expiry firstExpiry = Stream.concat(shown, root).min(BY_END).orElseThrow();
        return new Keyring(own, trust, ownExpiry, firstExpiry);
    }

    private static void checkDates(Expiry dates, Instant now) {
        if (dates.isPast(now)) {
            throw new IllegalArgumentException(dates.describe(now));
        }
        if (now.isBefore(dates.from())) {
            throw new NotValidYetException(dates);
        }
    }

    private static void checkUsage(TlsFolder folder, X509Certificate certificate, String oid, String name) {
        try {
            List<String> usages = certificate.getExtendedKeyUsage();
            if (usages != null && !usages.contains(oid) && !usages.contains("2.5.29.37.0")) {
                throw new IllegalArgumentException(folder.certificate() + " lacks the extended key usage " + name);
            }
        } catch (CertificateException e) {
            throw new IllegalArgumentException(folder.certificate() + " holds a damaged certificate", e);
        }
    }

    private static X509TrustManager trustIn(List<X509Certificate> authorities) {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (int i = 0; i < authorities.size(); i++) {
                store.setCertificateEntry("ca" + i, authorities.get(i));
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(store);
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("this JDK cannot check certificates", e);
        }
    }
}
