package io.evenkeel.internal.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.EvenkeelException;
import io.evenkeel.internal.disk.Disk;
import io.evenkeel.internal.raft.Damage;
import io.evenkeel.state.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A data directory, locked for one node. */
public final class DataDirectory implements AutoCloseable {
    public static final int FORMAT = 1;
    private static final String RECORD = "node.properties";
    private static final Pattern FORMAT_LINE = Pattern.compile("(?m)^format=(\\d{1,9})$");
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
            refuseNewer(path);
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

    Path recordFile() {
        return root.resolve(RECORD);
    }

    static boolean hasRecord(Path path) {
        return !Files.notExists(path.resolve(RECORD));
    }

    /** Empty if the directory has never been used. */
    Optional<NodeRecord> read() throws IOException, Damage {
        if (!hasRecord(root)) {
            return Optional.empty();
        }
        try {
            Properties fields = load(recordFile());
            if (!checksum(fields).equals(fields.getProperty("checksum"))) {
                throw new Damage(recordFile(), "does not match its checksum");
            }
            return Optional.of(NodeRecord.of(fields));
        } catch (IllegalArgumentException e) {
            throw new Damage(recordFile(), "is malformed (" + Limits.clip(String.valueOf(e.getMessage())) + ")");
        }
    }

    public void write(NodeRecord record) {
        Properties fields = record.toProperties();
        fields.setProperty("format", String.valueOf(FORMAT));
        fields.setProperty("checksum", checksum(fields));
        try {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            fields.store(bytes, "Written by Evenkeel. Do not edit it, or copy it to another node.");
            Disk.write(recordFile(), bytes.toByteArray());
        } catch (IOException e) {
            throw problem("cannot be written", e);
        }
    }

    private static String checksum(Properties fields) {
        CRC32C crc = new CRC32C();
        fields.stringPropertyNames().stream()
                .filter(key -> !key.equals("checksum"))
                .sorted()
                .forEach(key -> crc.update((key + "=" + fields.getProperty(key) + "\n").getBytes(UTF_8)));
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }

    /** Goes by the format alone, since a newer release may have changed all the rest. */
    private static void refuseNewer(Path root) throws IOException {
        Path file = root.resolve(RECORD);
        if (Files.exists(file)) {
            Matcher format = FORMAT_LINE.matcher(Files.readString(file, ISO_8859_1));
            if (format.find() && Integer.parseInt(format.group(1)) > FORMAT) {
                String problem = "has format %s, from a newer release; this one reads up to %d";
                throw problem(root, problem.formatted(format.group(1), FORMAT), null);
            }
        }
    }

    private static Properties load(Path file) throws IOException {
        Properties fields = new Properties();
        try (InputStream bytes = Files.newInputStream(file)) {
            fields.load(bytes);
        }
        return fields;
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
