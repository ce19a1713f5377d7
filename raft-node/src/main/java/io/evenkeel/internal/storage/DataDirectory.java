package io.evenkeel.internal.storage;

import io.evenkeel.EvenkeelException;
import io.evenkeel.state.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A data directory, locked for one node. */
public final class DataDirectory implements AutoCloseable {
    public static final int FORMAT = 1;
    private static final String RECORD = "node.properties";
    // Closing any channel to a file drops the whole process's lock on it, so a second node here must not open one.
    private static final Set<Path> OPEN_IN_THIS_JVM = ConcurrentHashMap.newKeySet();

    private final Path root;
    private final FileChannel lock;

    private DataDirectory(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    /** Creates the directory if need be. One from a newer release is refused before anything in it is touched. */
    public static DataDirectory open(Path path) {
        try {
            readFields(path);
            Path root = Files.createDirectories(path).toRealPath();
            if (!OPEN_IN_THIS_JVM.add(root)) {
                throw inUse(path);
            }
            return lock(root);
        } catch (IOException e) {
            throw problem(path, "cannot be used: " + describe(e), e);
        }
    }

    private static DataDirectory lock(Path root) throws IOException {
        FileChannel channel = null;
        try {
            channel = FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                throw inUse(root);
            }
            return new DataDirectory(root, channel);
        } catch (IOException | RuntimeException e) {
            if (channel != null) {
                channel.close();
            }
            OPEN_IN_THIS_JVM.remove(root);
            throw e;
        }
    }

    public Path root() {
        return root;
    }

    public Path raft() {
        return root.resolve("raft");
    }

    /** Empty if the directory has never been used. */
    public Optional<NodeRecord> read() {
        try {
            return readFields(root).map(NodeRecord::of);
        } catch (IOException e) {
            throw problem(root, "cannot be read: " + describe(e), e);
        } catch (IllegalArgumentException e) {
            throw damaged(root, e);
        }
    }

    public void write(NodeRecord record) {
        Properties fields = record.toProperties();
        fields.setProperty("format", String.valueOf(FORMAT));
        Path draft = root.resolve(RECORD + ".tmp");
        try {
            StringWriter text = new StringWriter();
            fields.store(text, "Written by Evenkeel. Do not edit it, or copy it to another node.");
            Files.writeString(draft, text.toString());
            try (FileChannel file = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                file.force(true);
            }
            Files.move(draft, root.resolve(RECORD), StandardCopyOption.ATOMIC_MOVE);
            syncNames();
        } catch (IOException e) {
            throw problem(root, "cannot be written: " + describe(e), e);
        }
    }

    private void syncNames() throws IOException {
        // Windows cannot open a directory, and journals a rename by itself.
        if (root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel directory = FileChannel.open(root)) {
                directory.force(true);
            }
        }
    }

    private static Optional<Properties> readFields(Path root) throws IOException {
        Path file = root.resolve(RECORD);
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        Properties fields = new Properties();
        try (InputStream bytes = Files.newInputStream(file)) {
            fields.load(bytes);
            int format = Integer.parseInt(fields.getProperty("format", "no format"));
            if (format > FORMAT) {
                String problem = "has format %d, from a newer release; this one reads up to %d";
                throw problem(root, problem.formatted(format, FORMAT), null);
            }
        } catch (IllegalArgumentException e) {
            throw damaged(root, e);
        }
        return Optional.of(fields);
    }

    private static EvenkeelException damaged(Path root, IllegalArgumentException cause) {
        String problem = "has a damaged %s (%s); move the directory aside, and the node rejoins as its own replacement";
        return problem(root, problem.formatted(RECORD, Limits.clip(String.valueOf(cause.getMessage()))), cause);
    }

    private static EvenkeelException inUse(Path root) {
        return problem(root, "is in use by a running node; each node needs its own", null);
    }

    public static EvenkeelException problem(Path root, String problem, @Nullable Throwable cause) {
        return new EvenkeelException("data-dir: " + root + " " + problem, cause);
    }

    /** The innermost cause, in words; the JDK gives only a path for the commonest ones. */
    public static String describe(Throwable failure) {
        if (failure instanceof AccessDeniedException denied) {
            return "permission denied for " + denied.getFile();
        }
        if (failure instanceof FileAlreadyExistsException exists) {
            return exists.getFile() + " is not a directory";
        }
        if (failure instanceof java.nio.file.NoSuchFileException missing) {
            return "no such file or directory: " + missing.getFile();
        }
        Throwable cause = failure.getCause();
        return cause == null ? String.valueOf(failure.getMessage()) : describe(cause);
    }

    @Override
    public void close() throws IOException {
        lock.close();
        OPEN_IN_THIS_JVM.remove(root);
    }
}
