package io.evenkeel.client.internal.tls;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Shows the current certificate. A handshake asks for the key and the chain in separate calls, so each reload gets its
 * own alias, and the two match even if the files change in between.
 */
final class OwnKey extends X509ExtendedKeyManager {
    private static final int ALIASES_KEPT = 4;

    private final KeyringFiles files;
    private final TreeMap<Long, CertifiedKey> recent = new TreeMap<>();

    OwnKey(KeyringFiles files) {
        this.files = files;
    }

    @Override
    public @Nullable String chooseEngineClientAlias(String[] keyTypes, Principal[] issuers, SSLEngine engine) {
        return choose(keyTypes);
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
        return choose(keyType);
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return choose(keyTypes);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return choose(keyType);
    }

    @Override
    public String @Nullable [] getClientAliases(String keyType, Principal[] issuers) {
        return getServerAliases(keyType, issuers);
    }

    @Override
    public String @Nullable [] getServerAliases(String keyType, Principal[] issuers) {
        String alias = choose(keyType);
        return alias == null ? null : new String[] {alias};
    }

    @Override
    public synchronized X509Certificate @Nullable [] getCertificateChain(String alias) {
        CertifiedKey own = recent.get(Long.valueOf(alias));
        return own == null ? null : own.chain().toArray(X509Certificate[]::new);
    }

    @Override
    public synchronized @Nullable PrivateKey getPrivateKey(String alias) {
        CertifiedKey own = recent.get(Long.valueOf(alias));
        return own == null ? null : own.key();
    }

    private synchronized @Nullable String choose(String... keyTypes) {
        CertifiedKey own = files.current().own();
        Map.Entry<Long, CertifiedKey> last = recent.lastEntry();
        if (last == null || !last.getValue().chain().equals(own.chain())) {
            long alias = last == null ? 0 : last.getKey() + 1;
            recent.put(alias, own);
            recent.remove(alias - ALIASES_KEPT);
        }
        return Arrays.asList(keyTypes).contains(own.key().getAlgorithm())
                ? recent.lastKey().toString()
                : null;
    }
}
