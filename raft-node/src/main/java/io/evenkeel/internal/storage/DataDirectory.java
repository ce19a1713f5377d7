package io.evenkeel.internal.storage;

import io.evenkeel.EvenkeelException;
import io.evenkeel.internal.disk.Disk;
import io.evenkeel.internal.protocol.membership.NodeRecord;
import io.evenkeel.internal.ratis.files.Damage;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A data directory, locked for one node. */
public final class DataDirectory implements AutoCloseable {
    // Closing any channel to a file drops the whole process's lock on it, so a second node here must not open one.
    private static final Set<Path> OPEN_IN_THIS_JVM = ConcurrentHashMap.newKeySet();

    private final Path root;
    private final FileChannel lock;

    private volatile boolean formatIsRaised;

    private DataDirectory(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    /** Creates the directory if need be. One from a newer release is refused before anything in it is touched. */
    public static DataDirectory open(Path path) {
        try {
            refuseNewer(path);
            Disk.createDirectories(path);
            Path root = path.toRealPath();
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

    /** Only once the record names no cluster. */
    public void deleteRaft() throws IOException {
        Disk.deleteTree(raft());
    }

    Path recordFile() {
        return RecordFile.in(root);
    }

    static boolean hasRecord(Path path) {
        return !Files.notExists(RecordFile.in(path));
    }

    /** Empty if the directory has never been used. */
    Optional<NodeRecord> read() throws IOException, Damage {
        return hasRecord(root) ? Optional.of(RecordFile.read(recordFile())) : Optional.empty();
    }

    /** Keeps the format as it is. */
    public synchronized void write(NodeRecord record) {
        try {
            RecordFile.write(recordFile(), record, formatOf(root));
        } catch (IOException e) {
            throw problem("cannot be written", e);
        }
    }

    boolean hasOlderFormat() throws IOException {
        return formatOf(root) < RecordFile.FORMAT;
    }

    /** Shuts older releases out. Until then, a node that was upgraded too early can go back to one. */
    public void raiseFormat() throws IOException {
        if (formatIsRaised) {
            return;
        }
        synchronized (this) {
            try {
                if (hasOlderFormat()) {
                    RecordFile.write(recordFile(), RecordFile.read(recordFile()), RecordFile.FORMAT);
                }
            } catch (Damage e) {
                throw new IOException(e.getMessage(), e);
            }
            formatIsRaised = true;
        }
    }

    private static int formatOf(Path root) throws IOException {
        return RecordFile.formatOf(RecordFile.in(root)).orElse(RecordFile.FORMAT);
    }

    private static void refuseNewer(Path root) throws IOException {
        int format = formatOf(root);
        if (format > RecordFile.FORMAT) {
            String problem = "has format %s, from a newer release; this one reads up to %s";
            throw problem(root, problem.formatted(format, RecordFile.FORMAT), null);
        }
    }

    EvenkeelException problem(String problem, IOException cause) {
        return problem(root, problem + ": " + describe(cause), cause);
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
