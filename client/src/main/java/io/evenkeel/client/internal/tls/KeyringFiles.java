package io.evenkeel.client.internal.tls;

import io.evenkeel.client.internal.log.LibraryLoggers;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Keeps a keyring in step with its files. They are read at each handshake, since nothing else needs them. */
final class KeyringFiles {
    private final TlsFolder folder;
    private final @Nullable String nodeId;

    private Keyring keyring;
    private List<Pem> loaded;
    private String complaint = "";

    KeyringFiles(TlsFolder folder, @Nullable String nodeId) {
        this.folder = folder;
        this.nodeId = nodeId;
        Pem certificate = Pem.read(folder.certificate());
        Pem key = Pem.read(folder.key());
        Pem authorities = Pem.read(folder.authorities());
        this.keyring = Keyring.checked(folder, CertifiedKey.of(certificate, key), authorities, nodeId);
        this.loaded = List.of(certificate, key, authorities);
    }

    /** The newest files that worked together. */
    synchronized Keyring current() {
        try {
            reload();
            complaint = "";
        } catch (IllegalArgumentException e) {
            String cause = String.valueOf(e.getMessage());
            if (!cause.equals(complaint)) {
                log().warn("keeping the previous certificate: {}", cause);
            }
            complaint = cause;
        }
        return keyring;
    }

    private void reload() {
        Pem authorities = Pem.read(folder.authorities());
        try {
            adopt(Pem.read(folder.certificate()), Pem.read(folder.key()), authorities);
        } catch (IllegalArgumentException badPair) {
            // A CA that was withdrawn must not stay trusted only because the pair beside it is broken.
            try {
                adopt(loaded.get(0), loaded.get(1), authorities);
            } catch (IllegalArgumentException badAuthorities) {
                badPair.addSuppressed(badAuthorities);
            }
            throw badPair;
        }
    }

    private void adopt(Pem certificate, Pem key, Pem authorities) {
        List<Pem> files = List.of(certificate, key, authorities);
        if (!files.equals(loaded)) {
            keyring = Keyring.checked(folder, CertifiedKey.of(certificate, key), authorities, nodeId);
            loaded = files;
            log().info(
                            "reloaded {}; the certificate is valid until {}",
                            folder.dir(),
                            keyring.own().certificate().getNotAfter().toInstant());
        }
    }

    // Not a constant: a client whose files never change should not start a logger. Handshakes run on the
    // event loop, so the lines are queued.
    private static Logger log() {
        return LibraryLoggers.getQueuedLogger(KeyringFiles.class);
    }
}
