package io.evenkeel.cli.certs;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.evenkeel.client.internal.tls.CertifiedKey;
import io.evenkeel.client.internal.tls.TlsFolder;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.List;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;

/** Writes keys and certificates, each file so that a running node sees all of the old text or all of the new. */
final class PemFiles {
    private PemFiles() {}

    /** Until the last file is written the pair does not match, and a running node keeps its own. */
    static void writeFolder(TlsFolder folder, CertifiedKey own, List<X509Certificate> trusted) throws IOException {
        writeCertificates(folder.authorities(), trusted);
        writeKey(folder.key(), own.key());
        writeCertificates(folder.certificate(), own.chain());
    }

    static void writeKey(Path file, PrivateKey key) throws IOException {
        write(file, block("PRIVATE KEY", key.getEncoded()), "rw-------");
    }

    static void writeCertificates(Path file, List<X509Certificate> certificates) throws IOException {
        StringBuilder text = new StringBuilder();
        try {
            for (X509Certificate certificate : certificates) {
                text.append(block("CERTIFICATE", certificate.getEncoded()));
            }
        } catch (CertificateEncodingException e) {
            throw new IllegalStateException(e);
        }
        write(file, text.toString(), "rw-r--r--");
    }

    private static String block(String label, byte[] bytes) throws IOException {
        StringWriter text = new StringWriter();
        try (PemWriter writer = new PemWriter(text)) {
            writer.writeObject(new PemObject(label, bytes));
        }
        return text.toString();
    }

    private static void write(Path file, String text, String permissions) throws IOException {
        Path dir = Files.createDirectories(file.toAbsolutePath().getParent());
        // A temporary file is born readable by its owner alone, so a key is never exposed, even briefly.
        Path draft = Files.createTempFile(dir, ".", ".tmp");
        try {
            Files.writeString(draft, text, US_ASCII, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
            if (view != null && Files.exists(file)) {
                // Renewed by root, a key must stay readable by the user that the node runs as.
                PosixFileAttributes old = Files.readAttributes(file, PosixFileAttributes.class);
                view.setOwner(old.owner());
                view.setGroup(old.group());
                view.setPermissions(old.permissions());
            } else if (view != null) {
                view.setPermissions(PosixFilePermissions.fromString(permissions));
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
