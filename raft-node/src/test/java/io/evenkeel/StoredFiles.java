package io.evenkeel;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import io.evenkeel.internal.disk.Disk;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds, copies and spoils the files of a data directory, with none of the code that checks them. */
public final class StoredFiles {
    /** Where an entry lies in its segment, with its length and checksum. */
    public record Span(int start, int end) {}

    private StoredFiles() {}

    /** All but the locks, which reading would release. */
    public static List<Path> under(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.filter(path ->
                            Files.isRegularFile(path) && !path.toString().endsWith("lock"))
                    .sorted()
                    .toList();
        }
    }

    /** Raft's files whose names match, in order of the last number in them. */
    public static List<Path> named(Path directory, String pattern) throws IOException {
        return under(directory.resolve("raft")).stream()
                .filter(path -> path.getFileName().toString().matches(pattern))
                .sorted(Comparator.comparingLong(StoredFiles::lastNumber))
                .toList();
    }

    public static Path newest(Path directory, String pattern) throws IOException {
        List<Path> files = named(directory, pattern);
        return files.get(files.size() - 1);
    }

    public static Path openSegment(Path directory) throws IOException {
        return newest(directory, "log_inprogress_\\d+");
    }

    public static Path snapshot(Path directory) throws IOException {
        return newest(directory, "snapshot\\.\\d+_\\d+");
    }

    public static long lastNumber(Path file) {
        return Long.parseLong(
                "0" + file.getFileName().toString().replace(".md5", "").replaceAll(".*\\D", ""));
    }

    public static SortedMap<Path, ByteString> contents(Path directory) throws IOException {
        SortedMap<Path, ByteString> contents = new TreeMap<>();
        for (Path file : under(directory)) {
            contents.put(directory.relativize(file), ByteString.copyFrom(Files.readAllBytes(file)));
        }
        return contents;
    }

    /** Of a node that runs but is not writing, this is what kill -9 would leave: no snapshot is taken on the way. */
    public static Path copy(Path from, Path to) throws IOException {
        Disk.deleteTree(to);
        for (Path file : under(from)) {
            Path copy = to.resolve(from.relativize(file));
            Files.createDirectories(copy.getParent());
            Files.copy(file, copy);
        }
        for (Path group : Disk.list(to.resolve("raft"))) {
            Files.createDirectories(group.resolve("sm"));
        }
        return to;
    }

    public static List<Span> entries(Path segment) throws IOException {
        byte[] bytes = Files.readAllBytes(segment);
        List<Span> spans = new ArrayList<>();
        int at = "RaftLog1".length();
        while (at < bytes.length && bytes[at] != 0) {
            CodedInputStream in = CodedInputStream.newInstance(bytes, at, bytes.length - at);
            int end = at + in.readRawVarint32() + in.getTotalBytesRead() + Integer.BYTES;
            spans.add(new Span(at, end));
            at = end;
        }
        return spans;
    }

    public static Span lastEntry(Path segment) throws IOException {
        List<Span> entries = entries(segment);
        return entries.get(entries.size() - 1);
    }

    /** Sets the mark back to before the last entry, as it is while that entry is being written. */
    public static void unapplyLastEntry(Path directory) throws IOException {
        Path segment = openSegment(directory);
        long before = lastNumber(segment) + entries(segment).size() - 2;
        Files.write(
                newest(directory, "applied"),
                ByteBuffer.allocate(16).putLong(before).putLong(~before).array());
    }

    public static void flip(Path file, int offset, int bit) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[offset] = (byte) (bytes[offset] ^ (1 << bit));
        Files.write(file, bytes);
    }

    public static void zero(Path file, int from, int to) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, from, to, (byte) 0);
        Files.write(file, bytes);
    }

    public static void truncate(Path file, int length) throws IOException {
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), length));
    }

    /** Of a directory whose files may come and go meanwhile. */
    public static long bytes(Path path) {
        File[] children = path.toFile().listFiles();
        return children == null
                ? path.toFile().length()
                : Stream.of(children).mapToLong(child -> bytes(child.toPath())).sum();
    }
}
