package io.evenkeel.internal.disk;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/** Changes to files that have reached the disk when they return, so that their order survives a loss of power. */
public final class Disk {
    private Disk() {}

    /** In order of name; empty if there is no such directory. */
    public static List<Path> list(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(directory)) {
            return children.sorted().toList();
        }
    }

    /** Replaces a file's contents in one step. */
    public static void write(Path file, byte[] bytes) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".tmp");
        Files.write(draft, bytes);
        sync(draft);
        move(draft, file);
    }

    public static void move(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        sync(to.toAbsolutePath().resolveSibling(""));
    }

    public static void createDirectories(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            Path parent = directory.toAbsolutePath().resolveSibling("");
            if (!Files.exists(parent)) {
                createDirectories(parent);
            }
            // Unlike createDirectory, this lets several nodes make the same parent at once.
            Files.createDirectories(directory);
            sync(parent);
        }
    }

    public static void copyTree(Path from, Path to) throws IOException {
        if (Files.isDirectory(from)) {
            createDirectories(to);
            for (Path child : list(from)) {
                copyTree(child, to.resolve(child.getFileName().toString()));
            }
        } else {
            Files.copy(from, to);
        }
        sync(to);
    }

    /** Not synced: it is only for what may safely come back. */
    public static void deleteTree(Path tree) throws IOException {
        if (Files.isDirectory(tree, LinkOption.NOFOLLOW_LINKS)) {
            for (Path child : list(tree)) {
                deleteTree(child);
            }
        }
        Files.deleteIfExists(tree);
    }

    public static void syncTree(Path tree) throws IOException {
        for (Path child : list(tree)) {
            syncTree(child);
        }
        sync(tree);
    }

    public static void sync(Path path) throws IOException {
        boolean isDirectory = Files.isDirectory(path);
        // Windows cannot open a directory, and journals a rename by itself.
        if (!isDirectory || path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel =
                    FileChannel.open(path, isDirectory ? StandardOpenOption.READ : StandardOpenOption.WRITE)) {
                channel.force(true);
            }
        }
    }
}
