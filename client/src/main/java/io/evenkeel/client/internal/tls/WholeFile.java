package io.evenkeel.client.internal.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;

/** Writes a file so that a running node sees all of the old text or all of the new. */
final class WholeFile {
    private WholeFile() {}

    static void writeSecret(Path file, String text) throws IOException {
        write(file, text, "rw-------");
    }

    static void writePublic(Path file, String text) throws IOException {
        write(file, text, "rw-r--r--");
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
