package io.evenkeel.client.internal.tls;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;

/**
 * A private key and the certificate of its public half.
 *
 * @param chain that certificate, then any intermediate CAs
 */
public record CertifiedKey(PrivateKey key, List<X509Certificate> chain) {
    /** Throws IllegalArgumentException if either file is damaged or the two do not belong together. */
    public static CertifiedKey of(Pem certificates, Pem key) {
        return match(certificates.certificates(), key)
                .orElseThrow(
                        () -> new IllegalArgumentException(key.file() + " is not the key of " + certificates.file()));
    }

    public static Optional<CertifiedKey> match(List<X509Certificate> chain, Pem key) {
        PublicKey publicHalf = chain.get(0).getPublicKey();
        try {
            PrivateKey privateHalf = key.privateKey(publicHalf);
            return arePair(privateHalf, publicHalf)
                    ? Optional.of(new CertifiedKey(privateHalf, chain))
                    : Optional.empty();
        } catch (GeneralSecurityException | IOException ofAnotherKind) {
            return Optional.empty();
        }
    }

    public X509Certificate certificate() {
        return chain.get(0);
    }

    @Override
    public String toString() {
        return certificate().getSubjectX500Principal().toString();
    }

    private static boolean arePair(PrivateKey privateHalf, PublicKey publicHalf) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (publicHalf.getAlgorithm()) {
                    case "EC" -> "SHA256withECDSA";
                    case "RSA" -> "SHA256withRSA";
                    default -> publicHalf.getAlgorithm();
                });
        signature.initSign(privateHalf);
        signature.update(publicHalf.getEncoded());
        byte[] signed = signature.sign();
        signature.initVerify(publicHalf);
        signature.update(publicHalf.getEncoded());
        return signature.verify(signed);
    }
}
