package io.evenkeel.cli.certs;

import io.evenkeel.client.internal.tls.CertifiedKey;
import io.evenkeel.client.internal.tls.Identity;
import io.evenkeel.client.internal.tls.Pem;
import io.evenkeel.client.internal.tls.Role;
import io.evenkeel.client.internal.tls.TlsFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The directory that {@code evenkeel certs} keeps: a CA, and a folder for each node or for all, for an administrator
 * and for a reader.
 * A step that does not fit the directory's state throws IllegalArgumentException and changes nothing.
 */
public final class CertificateSet {
    /** Machines whose clocks are behind must not find a new certificate "not yet valid". */
    private static final Duration BACKDATING = Duration.ofDays(1);

    private static final Duration AUTHORITY_LIFETIME = Duration.ofDays(20 * 365);

    /** A holder's folder, and whether this run wrote its certificate. */
    public record Entry(TlsFolder folder, Identity holder, Instant expiry, boolean isNew) {}

    private final Path dir;
    private final Instant now;
    private final Duration lifetime;
    private final Path bundle;
    private final Path key;
    private final Path nextKey;

    public CertificateSet(Path dir, Instant now, Duration lifetime) {
        this.dir = dir;
        this.now = now;
        this.lifetime = lifetime;
        this.bundle = new TlsFolder(dir).authorities();
        this.key = dir.resolve("ca.key");
        this.nextKey = dir.resolve("ca-next.key");
    }

    /** Makes whatever is missing, and overwrites nothing. {@code hosts} gives the host names of each node that is wanted. */
    public List<Entry> add(Map<Identity, List<String>> hosts) throws IOException {
        if (Stream.of(
                        bundle,
                        key,
                        TlsFolder.nodesIn(dir),
                        TlsFolder.ofAdmin(dir).dir())
                .noneMatch(Files::exists)) {
            createAuthority(key, List.of());
        }
        return issue(authority(key), hosts, false);
    }

    /** Gives every holder a new key and certificate. A node that is not in {@code hosts} keeps its host names. */
    public List<Entry> renew(Map<Identity, List<String>> hosts) throws IOException {
        return issue(authority(key), hosts, true);
    }

    /** The first step of a rotation: everyone trusts a new CA as well as the old. */
    public void trustNextAuthority() throws IOException {
        authority(key);
        if (!Files.exists(nextKey)) {
            createAuthority(nextKey, trusted());
        }
        publish(trusted());
    }

    /** The second: the new CA signs a new certificate for everyone. */
    public List<Entry> switchAuthority(Map<Identity, List<String>> hosts) throws IOException {
        if (!Files.exists(nextKey)) {
            throw new IllegalArgumentException(dir + " has no new CA to switch to; begin with --rotate-ca start");
        }
        List<Entry> entries = issue(authority(nextKey), hosts, true);
        Files.move(nextKey, key, StandardCopyOption.ATOMIC_MOVE);
        return entries;
    }

    /** The last: nobody trusts the old CA. */
    public void dropOldAuthorities() throws IOException {
        if (Files.exists(nextKey)) {
            throw new IllegalArgumentException(dir + " still uses the old CA; run --rotate-ca switch first");
        }
        publish(List.of(authority(key).own().certificate()));
    }

    private List<Entry> issue(Authority authority, Map<Identity, List<String>> hosts, boolean replace)
            throws IOException {
        Map<Identity, TlsFolder> holders = holders(hosts);
        for (TlsFolder folder : holders.values()) {
            if (!replace && Files.exists(folder.key()) && !Files.exists(folder.certificate())) {
                throw new IllegalArgumentException(
                        folder.dir() + " has a key but no certificate; delete that folder, or use --renew");
            }
        }
        Instant limit = authority.own().certificate().getNotAfter().toInstant();
        if (now.plus(lifetime).isAfter(limit)) {
            throw new IllegalArgumentException(
                    "the CA expires at " + limit + ", before the certificates would; lower --days, or use --rotate-ca");
        }
        List<Entry> entries = new ArrayList<>();
        for (Map.Entry<Identity, TlsFolder> entry : holders.entrySet()) {
            Identity holder = entry.getKey();
            TlsFolder folder = entry.getValue();
            boolean isNew = replace || !Files.exists(folder.certificate());
            if (isNew) {
                List<String> given = hosts.getOrDefault(holder, List.of());
                List<String> names = given.isEmpty() ? hostsIn(folder) : given;
                PemFiles.writeFolder(folder, authority.issue(holder, names, validFor(lifetime)), trusted());
            }
            entries.add(new Entry(
                    folder, holder, certificateIn(folder).getNotAfter().toInstant(), isNew));
        }
        return entries;
    }

    private Map<Identity, TlsFolder> holders(Map<Identity, List<String>> hosts) throws IOException {
        List<Identity> nodes = new ArrayList<>(hosts.keySet());
        if (Files.exists(TlsFolder.ofAnyNode(dir).certificate())) {
            nodes.add(Identity.ANY_NODE);
        }
        if (Files.isDirectory(TlsFolder.nodesIn(dir))) {
            try (Stream<Path> folders = Files.list(TlsFolder.nodesIn(dir))) {
                folders.filter(folder -> Files.exists(new TlsFolder(folder).certificate()))
                        .forEach(folder -> nodes.add(
                                new Identity(Role.NODE, folder.getFileName().toString())));
            }
        }
        Map<Identity, TlsFolder> holders = new LinkedHashMap<>();
        nodes.sort(Comparator.comparing(Identity::name));
        for (Identity node : nodes) {
            holders.put(
                    node,
                    node.equals(Identity.ANY_NODE) ? TlsFolder.ofAnyNode(dir) : TlsFolder.ofNode(dir, node.name()));
        }
        holders.put(new Identity(Role.ADMIN, "admin"), TlsFolder.ofAdmin(dir));
        holders.put(new Identity(Role.READER, "reader"), TlsFolder.ofReader(dir));
        return holders;
    }

    // The certificate goes first: cut off between the two, a rotation is simply begun again.
    private void createAuthority(Path keyFile, List<X509Certificate> alreadyTrusted) throws IOException {
        CertifiedKey created = Authority.create(validFor(AUTHORITY_LIFETIME)).own();
        List<X509Certificate> all = new ArrayList<>(alreadyTrusted);
        all.add(created.certificate());
        PemFiles.writeCertificates(bundle, all);
        PemFiles.writeKey(keyFile, created.key());
    }

    private void publish(List<X509Certificate> authorities) throws IOException {
        PemFiles.writeCertificates(bundle, authorities);
        for (TlsFolder folder : holders(Map.of()).values()) {
            if (Files.exists(folder.certificate())) {
                PemFiles.writeCertificates(folder.authorities(), authorities);
            }
        }
    }

    private Authority authority(Path keyFile) {
        if (Files.notExists(keyFile)) {
            throw new IllegalArgumentException(
                    keyFile + " is missing; give --out the directory that `evenkeel certs` made, or an empty one");
        }
        Pem pem = Pem.read(keyFile);
        for (X509Certificate certificate : trusted()) {
            CertifiedKey pair = CertifiedKey.match(List.of(certificate), pem).orElse(null);
            if (pair != null) {
                return new Authority(pair);
            }
        }
        throw new IllegalArgumentException(keyFile + " is not the key of any CA in " + bundle);
    }

    private List<X509Certificate> trusted() {
        return Pem.read(bundle).certificates();
    }

    private Authority.Validity validFor(Duration duration) {
        return new Authority.Validity(now.minus(BACKDATING), now.plus(duration));
    }

    private static X509Certificate certificateIn(TlsFolder folder) {
        return Pem.read(folder.certificate()).certificates().get(0);
    }

    /** Nothing if the old certificate is gone or damaged, which is one reason to renew. */
    private static List<String> hostsIn(TlsFolder folder) {
        try {
            return Stream.ofNullable(certificateIn(folder).getSubjectAlternativeNames())
                    .flatMap(names -> names.stream().map(name -> name.get(1).toString()))
                    .toList();
        } catch (IllegalArgumentException | CertificateParsingException e) {
            return List.of();
        }
    }
}
