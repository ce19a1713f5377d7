package io.evenkeel.client.internal.tls;

import io.evenkeel.client.internal.log.LibraryLoggers;
import io.grpc.util.AdvancedTlsX509KeyManager;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Keeps a keyring in step with its files. A handshake only takes the result, so a stalled disk holds none up. */
final class KeyringFiles {
    private final TlsFolder folder;
    private final @Nullable String nodeId;

    private final AdvancedTlsX509KeyManager ownKey = new AdvancedTlsX509KeyManager();
    private volatile Keyring keyring;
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
        show(keyring.own());
    }

    /** The newest files that worked together. */
    Keyring current() {
        return keyring;
    }

    /** Shows the current certificate. */
    KeyManager ownKey() {
        return ownKey;
    }

    synchronized void reload() {
        try {
            read();
            complaint = "";
        } catch (RuntimeException e) {
            String cause = String.valueOf(e.getMessage());
            if (!cause.equals(complaint)) {
                log().warn("keeping the previous certificate: {}", cause);
            }
            complaint = cause;
        }
    }

    private void read() {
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
            show(keyring.own());
            log().info(
                            "reloaded {}; the certificate is valid until {}",
                            folder.dir(),
                            keyring.ownExpiry().until());
        }
    }

    private void show(CertifiedKey own) {
        ownKey.updateIdentityCredentials(own.chain().toArray(X509Certificate[]::new), own.key());
    }

    // Not a constant: a client whose files never change should not start a logger.
    private static Logger log() {
        return LibraryLoggers.getQueuedLogger(KeyringFiles.class);
    }
}
