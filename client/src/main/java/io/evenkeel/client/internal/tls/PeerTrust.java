package io.evenkeel.client.internal.tls;

import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Judges the other end by the current CAs. A server must be a node, and is known by its id and not its host name, so
 * that a node can change address and keep its certificate.
 */
final class PeerTrust extends X509ExtendedTrustManager {
    private final KeyringFiles files;
    private final @Nullable String serverId;

    /** With no {@code serverId}, any node will do as a server. */
    PeerTrust(KeyringFiles files, @Nullable String serverId) {
        this.files = files;
        this.serverId = serverId;
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        files.current().trust().checkClientTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        Identity server = Identity.of(chain[0]);
        try {
            files.current().trust().checkServerTrusted(chain, authType);
        } catch (CertificateException e) {
            throw new CertificateException("the certificate of " + server + " has expired or is from another CA", e);
        }
        if (server.role() != Role.NODE || (serverId != null && !server.mayBeNode(serverId))) {
            String wanted = serverId == null ? "a node" : new Identity(Role.NODE, serverId).toString();
            throw new CertificateException("expected " + wanted + ", but the certificate belongs to " + server);
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        throw new CertificateException("only an SSLEngine is supported");
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        throw new CertificateException("only an SSLEngine is supported");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return files.current().trust().getAcceptedIssuers();
    }
}
