package io.evenkeel.client.internal.tls;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * One holder's three files, named as in a cert-manager secret. A set made by {@code evenkeel certs} has one such folder
 * for each holder.
 */
public record TlsFolder(Path dir) {
    private static final String NODES = "nodes";

    public static Path nodesIn(Path set) {
        return set.resolve(NODES);
    }

    public static TlsFolder ofNode(Path set, String id) {
        return new TlsFolder(nodesIn(set).resolve(id));
    }

    public static TlsFolder ofAnyNode(Path set) {
        return new TlsFolder(set.resolve("any-node"));
    }

    public static TlsFolder ofAdmin(Path set) {
        return new TlsFolder(set.resolve("admin"));
    }

    public static TlsFolder ofReader(Path set) {
        return new TlsFolder(set.resolve("reader"));
    }

    /** The folder for a node, given either that folder or a whole set: its own if the set has it. */
    static TlsFolder findNode(Path dir, String id) {
        for (TlsFolder folder : List.of(ofNode(dir, id), ofAnyNode(dir))) {
            if (Files.exists(folder.dir)) {
                return folder;
            }
        }
        if (Files.isDirectory(nodesIn(dir))) {
            throw new IllegalArgumentException(
                    nodesIn(dir) + " has no certificate for " + id + "; add one with `evenkeel certs`");
        }
        return existing(dir);
    }

    /** The folder for a client, given either that folder or a set: the administrator's if the set has it. */
    static TlsFolder findClient(Path dir) {
        for (TlsFolder folder : new TlsFolder[] {existing(dir), ofAdmin(dir), ofReader(dir)}) {
            if (Files.exists(folder.certificate())) {
                return folder;
            }
        }
        return new TlsFolder(dir);
    }

    public Path authorities() {
        return dir.resolve("ca.crt");
    }

    public Path certificate() {
        return dir.resolve("tls.crt");
    }

    public Path key() {
        return dir.resolve("tls.key");
    }

    private static TlsFolder existing(Path dir) {
        if (!Files.isDirectory(dir)) {
            throw new IllegalArgumentException(dir + " is not a directory; make one with `evenkeel certs`");
        }
        return new TlsFolder(dir);
    }
}
