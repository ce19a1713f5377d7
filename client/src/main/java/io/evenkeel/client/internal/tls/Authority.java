package io.evenkeel.client.internal.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.evenkeel.client.internal.Address;
import java.io.ByteArrayInputStream;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import javax.security.auth.x500.X500Principal;

/** A CA that issues P-256 certificates, laid out as RFC 5280 says. */
public record Authority(CertifiedKey own) {
    private static final byte[] ECDSA_WITH_SHA256 = Der.sequence(Der.oid(1, 2, 840, 10045, 4, 3, 2));
    private static final byte[] SERVER_AUTH = Der.oid(1, 3, 6, 1, 5, 5, 7, 3, 1);
    private static final byte[] CLIENT_AUTH = Der.oid(1, 3, 6, 1, 5, 5, 7, 3, 2);

    private static final int SUBJECT_KEY_ID = 14;
    private static final int KEY_USAGE = 15;
    private static final int ALTERNATIVE_NAMES = 17;
    private static final int BASIC_CONSTRAINTS = 19;
    private static final int AUTHORITY_KEY_ID = 35;
    private static final int EXTENDED_KEY_USAGE = 37;

    public record Validity(Instant from, Instant until) {}

    private record Issuer(X500Principal name, PublicKey publicKey, PrivateKey key) {}

    public static Authority create(Validity validity) {
        try {
            KeyPair pair = newKeyPair();
            // Two CAs are trusted at once during a rotation, so each has a name of its own.
            X500Principal name =
                    new X500Principal("CN=Evenkeel CA " + HexFormat.of().formatHex(keyId(pair.getPublic()), 0, 4));
            List<byte[]> extensions = List.of(
                    critical(BASIC_CONSTRAINTS, Der.sequence(Der.TRUE, Der.integer(BigInteger.ZERO))),
                    critical(KEY_USAGE, Der.bits(2, new byte[] {0x04}))); // keyCertSign
            Issuer itself = new Issuer(name, pair.getPublic(), pair.getPrivate());
            return new Authority(certify(itself, name, pair, validity, extensions));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK cannot make a P-256 certificate", e);
        }
    }

    /** A new key and its certificate. The hosts are for clients that check host names, which ours do not. */
    public CertifiedKey issue(Identity holder, List<String> hosts, Validity validity) {
        List<byte[]> extensions = new ArrayList<>();
        extensions.add(critical(BASIC_CONSTRAINTS, Der.sequence()));
        extensions.add(critical(KEY_USAGE, Der.bits(7, new byte[] {(byte) 0x80}))); // digitalSignature
        extensions.add(extension(
                EXTENDED_KEY_USAGE,
                holder.role() == Role.NODE ? Der.sequence(SERVER_AUTH, CLIENT_AUTH) : Der.sequence(CLIENT_AUTH)));
        if (!hosts.isEmpty()) {
            byte[][] names = hosts.stream().map(Authority::alternativeName).toArray(byte[][]::new);
            extensions.add(extension(ALTERNATIVE_NAMES, Der.sequence(names)));
        }
        X509Certificate certificate = own.certificate();
        Issuer issuer = new Issuer(certificate.getSubjectX500Principal(), certificate.getPublicKey(), own.key());
        try {
            return certify(issuer, holder.subject(), newKeyPair(), validity, extensions);
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("the CA cannot sign: " + e.getMessage(), e);
        }
    }

    private static CertifiedKey certify(
            Issuer issuer, X500Principal subject, KeyPair pair, Validity validity, List<byte[]> extensions)
            throws GeneralSecurityException {
        List<byte[]> all = new ArrayList<>(extensions);
        all.add(extension(SUBJECT_KEY_ID, Der.octets(keyId(pair.getPublic()))));
        all.add(extension(AUTHORITY_KEY_ID, Der.sequence(Der.tagged(0x80, keyId(issuer.publicKey())))));
        byte[] body = Der.sequence(
                Der.tagged(0xa0, Der.integer(BigInteger.TWO)), // version 3
                Der.integer(new BigInteger(127, new SecureRandom()).setBit(126)),
                ECDSA_WITH_SHA256,
                issuer.name().getEncoded(),
                Der.sequence(Der.time(validity.from()), Der.time(validity.until())),
                subject.getEncoded(),
                pair.getPublic().getEncoded(),
                Der.tagged(0xa3, Der.sequence(all.toArray(byte[][]::new))));
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(issuer.key());
        signature.update(body);
        byte[] encoded = Der.sequence(body, ECDSA_WITH_SHA256, Der.bits(0, signature.sign()));
        X509Certificate certificate = (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded));
        return new CertifiedKey(pair.getPrivate(), List.of(certificate));
    }

    private static byte[] alternativeName(String host) {
        return new Address(host, 0)
                .ip()
                .map(ip -> Der.tagged(0x87, ip.getAddress()))
                .orElseGet(() -> Der.tagged(0x82, host.replaceFirst("\\.$", "").getBytes(US_ASCII)));
    }

    private static byte[] extension(int id, byte[] value) {
        return Der.sequence(Der.oid(2, 5, 29, id), Der.octets(value));
    }

    private static byte[] critical(int id, byte[] value) {
        return Der.sequence(Der.oid(2, 5, 29, id), Der.TRUE, Der.octets(value));
    }

    private static byte[] keyId(PublicKey key) throws GeneralSecurityException {
        return Arrays.copyOf(MessageDigest.getInstance("SHA-256").digest(key.getEncoded()), 20);
    }

    private static KeyPair newKeyPair() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        return generator.generateKeyPair();
    }
}
