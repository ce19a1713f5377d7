package io.evenkeel.client.internal.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.util.encoders.DecoderException;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/** One PEM file as it was when read. Every failure is an IllegalArgumentException that begins with the file's name. */
public record Pem(Path file, String text) {
    private static final int MAX_BYTES = 1 << 20;

    public static Pem read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IllegalArgumentException(file + " is larger than 1 MB");
            }
            return new Pem(file, new String(bytes, ISO_8859_1));
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException(file + " is missing", e);
        } catch (AccessDeniedException e) {
            throw new IllegalArgumentException(file + " is not readable by this user", e);
        } catch (IOException e) {
            throw new IllegalArgumentException(file + " cannot be read: " + e.getMessage(), e);
        }
    }

    /** At least one, in the file's order. */
    public List<X509Certificate> certificates() {
        List<X509Certificate> certificates = new ArrayList<>();
        try {
            CertificateFactory factory = CertificateFactory.getInstance("X.509");
            for (PemObject block : blocks("CERTIFICATE")) {
                certificates.add(
                        (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(block.getContent())));
            }
        } catch (CertificateException e) {
            throw new IllegalArgumentException(file + " holds a damaged certificate", e);
        }
        return List.copyOf(certificates);
    }

    /** The key in PKCS#8, PKCS#1 or SEC1 form, which must be of the same kind as its public half. */
    PrivateKey privateKey(PublicKey publicHalf) throws GeneralSecurityException, IOException {
        PemObject block = blocks("PRIVATE KEY").get(0);
        if (block.getType().startsWith("ENCRYPTED") || !block.getHeaders().isEmpty()) {
            throw new IllegalArgumentException(file + " has a passphrase; remove it with `openssl pkey`");
        }
        byte[] encoded = block.getContent();
        if (!block.getType().equals("PRIVATE KEY")) {
            // The JDK reads only PKCS#8.
            AlgorithmIdentifier kind =
                    SubjectPublicKeyInfo.getInstance(publicHalf.getEncoded()).getAlgorithm();
            encoded = new PrivateKeyInfo(kind, encoded).getEncoded();
        }
        return KeyFactory.getInstance(publicHalf.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(encoded));
    }

    /** The text may be a key, so it stays out of logs. */
    @Override
    public String toString() {
        return file.toString();
    }

    private List<PemObject> blocks(String kind) {
        List<PemObject> blocks = new ArrayList<>();
        // The reader would skip a block that does not begin its line, as after a byte-order mark or a careless `cat`.
        String lines = text.replaceAll("-----(BEGIN|END) ", "\n$0");
        try (PemReader reader = new PemReader(new StringReader(lines))) {
            for (PemObject block = reader.readPemObject(); block != null; block = reader.readPemObject()) {
                if (block.getType().endsWith(kind)) {
                    blocks.add(block);
                }
            }
        } catch (IOException | DecoderException e) {
            throw new IllegalArgumentException(file + " is cut short or damaged", e);
        }
        if (blocks.isEmpty()) {
            throw new IllegalArgumentException(file + " holds no PEM block that begins with BEGIN " + kind);
        }
        return blocks;
    }
}
