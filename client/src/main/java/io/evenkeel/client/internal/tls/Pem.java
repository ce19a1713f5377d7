package io.evenkeel.client.internal.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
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
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One PEM file as it was when read. Every failure is an IllegalArgumentException that begins with the file's name. */
public record Pem(Path file, String text) {
    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern BEGIN = Pattern.compile("-----BEGIN ([A-Z0-9 ]{1,40})-----");

    private record Block(String label, String body) {}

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
            for (Block block : blocks("CERTIFICATE")) {
                certificates.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(bytes(block))));
            }
        } catch (CertificateException e) {
            throw new IllegalArgumentException(file + " holds a damaged certificate", e);
        }
        return List.copyOf(certificates);
    }

    /** The key in PKCS#8, PKCS#1 or SEC1 form, which must be of the same kind as its public half. */
    PrivateKey privateKey(PublicKey publicHalf) throws GeneralSecurityException, IOException {
        Block block = blocks("PRIVATE KEY").get(0);
        if (block.label().startsWith("ENCRYPTED") || block.body().contains("ENCRYPTED")) {
            throw new IllegalArgumentException(file + " has a passphrase; remove it with `openssl pkey`");
        }
        byte[] encoded = bytes(block);
        if (!block.label().equals("PRIVATE KEY")) {
            encoded = Pkcs8.wrap(encoded, publicHalf);
        }
        return KeyFactory.getInstance(publicHalf.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(encoded));
    }

    /** The text may be a key, so it stays out of logs. */
    @Override
    public String toString() {
        return file.toString();
    }

    private List<Block> blocks(String kind) {
        List<Block> blocks = new ArrayList<>();
        Matcher begin = BEGIN.matcher(text);
        int position = 0;
        while (begin.find(position)) {
            String label = begin.group(1);
            position = text.indexOf("-----END " + label + "-----", begin.end());
            if (position < 0) {
                throw new IllegalArgumentException(file + " is cut short");
            }
            if (label.endsWith(kind)) {
                blocks.add(new Block(label, text.substring(begin.end(), position)));
            }
        }
        if (blocks.isEmpty()) {
            throw new IllegalArgumentException(file + " holds no PEM block that begins with BEGIN " + kind);
        }
        return blocks;
    }

    private byte[] bytes(Block block) {
        try {
            return Base64.getMimeDecoder().decode(block.body());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + " holds a damaged " + block.label() + " block", e);
        }
    }
}
