package io.evenkeel.cli.certs;

import static org.bouncycastle.asn1.x509.KeyPurposeId.id_kp_clientAuth;
import static org.bouncycastle.asn1.x509.KeyPurposeId.id_kp_serverAuth;

import io.evenkeel.client.internal.Address;
import io.evenkeel.client.internal.tls.CertifiedKey;
import io.evenkeel.client.internal.tls.Identity;
import io.evenkeel.client.internal.tls.Role;
import java.io.ByteArrayInputStream;
import java.io.IOException;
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
import java.util.Arrays;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Certificate;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;

/** A CA that issues P-256 certificates. Bouncy Castle lays them out, and the JDK makes the keys and signs. */
record Authority(CertifiedKey own) {
    private static final AlgorithmIdentifier ALGORITHM = new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);

    record Validity(Instant from, Instant until) {}

    private record Issuer(X500Name name, PublicKey publicKey, PrivateKey key) {}

    static Authority create(Validity validity) throws IOException {
        try {
            KeyPair pair = newKeyPair();
            // Two CAs are trusted at once during a rotation, so each has a name of its own.
            X500Name name = new X500Name("CN=Evenkeel CA " + HexFormat.of().formatHex(keyId(pair.getPublic()), 0, 4));
            ExtensionsGenerator extensions = new ExtensionsGenerator();
            extensions.addExtension(Extension.basicConstraints, true, new BasicConstraints(0));
            extensions.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
            Issuer itself = new Issuer(name, pair.getPublic(), pair.getPrivate());
            return new Authority(certify(itself, name, pair, validity, extensions));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK cannot make a P-256 certificate", e);
        }
    }

    /** A new key and its certificate. The hosts are for clients that check host names, which ours do not. */
    CertifiedKey issue(Identity holder, List<String> hosts, Validity validity) throws IOException {
        KeyPurposeId[] purposes = holder.role() == Role.NODE
                ? new KeyPurposeId[] {id_kp_serverAuth, id_kp_clientAuth}
                : new KeyPurposeId[] {id_kp_clientAuth};
        ExtensionsGenerator extensions = new ExtensionsGenerator();
        extensions.addExtension(Extension.basicConstraints, true, new BasicConstraints(false));
        extensions.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
        extensions.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes));
        if (!hosts.isEmpty()) {
            GeneralName[] names = hosts.stream().map(Authority::alternativeName).toArray(GeneralName[]::new);
            extensions.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
        }
        X500Name subject = new X500NameBuilder()
                .addRDN(BCStyle.OU, holder.role().unit())
                .addRDN(BCStyle.CN, holder.name())
                .build();
        X509Certificate certificate = own.certificate();
        X500Name ownName =
                X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
        Issuer issuer = new Issuer(ownName, certificate.getPublicKey(), own.key());
        try {
            return certify(issuer, subject, newKeyPair(), validity, extensions);
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("the CA cannot sign: " + e.getMessage(), e);
        }
    }

    private static CertifiedKey certify(
            Issuer issuer, X500Name subject, KeyPair pair, Validity validity, ExtensionsGenerator extensions)
            throws GeneralSecurityException, IOException {
        extensions.addExtension(
                Extension.subjectKeyIdentifier, false, new SubjectKeyIdentifier(keyId(pair.getPublic())));
        extensions.addExtension(
                Extension.authorityKeyIdentifier, false, new AuthorityKeyIdentifier(keyId(issuer.publicKey())));
        V3TBSCertificateGenerator fields = new V3TBSCertificateGenerator();
        fields.setSerialNumber(new ASN1Integer(new BigInteger(127, new SecureRandom()).setBit(126)));
        fields.setSignature(ALGORITHM);
        fields.setIssuer(issuer.name());
        fields.setStartDate(new Time(Date.from(validity.from()), Locale.ROOT));
        fields.setEndDate(new Time(Date.from(validity.until()), Locale.ROOT));
        fields.setSubject(subject);
        fields.setSubjectPublicKeyInfo(
                SubjectPublicKeyInfo.getInstance(pair.getPublic().getEncoded()));
        fields.setExtensions(extensions.generate());
        return new CertifiedKey(pair.getPrivate(), List.of(sign(fields.generateTBSCertificate(), issuer.key())));
    }

    private static X509Certificate sign(TBSCertificate body, PrivateKey key)
            throws GeneralSecurityException, IOException {
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(key);
        signature.update(body.getEncoded(ASN1Encoding.DER));
        byte[] encoded =
                new Certificate(body, ALGORITHM, new DERBitString(signature.sign())).getEncoded(ASN1Encoding.DER);
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded));
    }

    private static GeneralName alternativeName(String host) {
        return new Address(host, 0)
                .ip()
                .map(ip -> new GeneralName(GeneralName.iPAddress, new DEROctetString(ip.getAddress())))
                .orElseGet(() -> new GeneralName(GeneralName.dNSName, host.replaceFirst("\\.$", "")));
    }

    /** A certificate names its CA by this, so it must stay what existing CAs were given. */
    private static byte[] keyId(PublicKey key) throws GeneralSecurityException {
        return Arrays.copyOf(MessageDigest.getInstance("SHA-256").digest(key.getEncoded()), 20);
    }

    private static KeyPair newKeyPair() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        return generator.generateKeyPair();
    }
}
