package io.evenkeel.chaos.disk;

import io.evenkeel.chaos.process.Child;
import io.evenkeel.cli.watchdog.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The disk under one directory, as the processes that are started through {@link #around} see it. A preloaded library
 * stands between them and libc, and reads its orders from a file that both sides map.
 */
public final class FaultyDisk {
    private static final String SOURCE = "faulty-disk.c";
    // The fields of the library's state.
    private static final int STALLED = 0;
    private static final int FULL = 8;
    private static final int SYNC_NANOS = 16;
    private static final int SYNCS = 24;
    private static final int STATE_BYTES = 32;

    private final List<String> prefix;
    private final ByteBuffer state;

    /** Keeps its own files beside the directory, which need not exist yet. */
    public FaultyDisk(Path directory) throws IOException {
        this(directory, directory.toAbsolutePath().resolveSibling(directory.getFileName() + ".disk"));
    }

    /** A process writes to {@code stateFile} at each sync, to count it. */
    public FaultyDisk(Path directory, Path stateFile) throws IOException {
        Path parent = Files.createDirectories(directory.toAbsolutePath().resolveSibling(""))
                .toRealPath();
        Files.write(stateFile, new byte[STATE_BYTES]);
        try (FileChannel file = FileChannel.open(stateFile, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            state = file.map(FileChannel.MapMode.READ_WRITE, 0, STATE_BYTES).order(ByteOrder.nativeOrder());
        }
        prefix = List.of(
                "env",
                "LD_PRELOAD=" + libraryIn(parent),
                "FAULTY_DISK_DIR=" + parent.resolve(directory.getFileName()),
                "FAULTY_DISK_STATE=" + stateFile);
    }

    public static boolean isAvailable() {
        return System.getProperty("os.name").equals("Linux")
                && Programs.find("cc").isPresent();
    }

    private static Path libraryIn(Path directory) throws IOException {
        Path library = directory.resolve("faulty-disk.so");
        if (Files.exists(library)) {
            return library;
        }
        Path source = directory.resolve(SOURCE);
        try (InputStream text = Objects.requireNonNull(FaultyDisk.class.getResourceAsStream(SOURCE))) {
            Files.copy(text, source);
        }
        Child.run(
                List.of("cc", "-shared", "-fPIC", "-o", library.toString(), source.toString(), "-ldl"),
                directory.resolve("cc.log"));
        return library;
    }

    /** The same command, on this disk. Its process keeps its id. */
    public List<String> around(List<String> command) {
        return Stream.concat(prefix.stream(), command.stream()).toList();
    }

    /** No write or sync returns until it is mended. */
    public void stall() {
        state.putLong(STALLED, 1);
    }

    /** Every write fails with ENOSPC, even one over old bytes, as on a file system that copies on write. */
    public void fill() {
        state.putLong(FULL, 1);
    }

    /** Every sync takes that much longer. */
    public void slow(Duration sync) {
        state.putLong(SYNC_NANOS, sync.toNanos());
    }

    public void mend() {
        state.putLong(FULL, 0).putLong(SYNC_NANOS, 0).putLong(STALLED, 0);
    }

    /** How many have begun so far. */
    public long syncs() {
        return state.getLong(SYNCS);
    }
}
