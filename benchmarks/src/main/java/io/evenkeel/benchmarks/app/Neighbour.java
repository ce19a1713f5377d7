package io.evenkeel.benchmarks.app;

import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import javax.tools.ToolProvider;

/** Another program on a node's machine. It repeats its task until it is killed. */
public enum Neighbour {
    COMPILE,
    COMPRESSION,
    MEMORY_HOG,
    DISK_WRITER;

    private static final int MIB = 1 << 20;
    private static final int HOG_MIB = 512;
    private static final int FILE_MIB = 64;

    /** The arguments are a neighbour's name, a directory of Java sources, and a directory to write in. */
    public static void main(String[] arguments) throws IOException {
        Path scratch = Files.createDirectories(Path.of(arguments[2]));
        while (true) {
            switch (valueOf(arguments[0])) {
                case COMPILE -> compile(Path.of(arguments[1]), scratch);
                case COMPRESSION -> compress();
                case MEMORY_HOG -> fillMemory();
                case DISK_WRITER -> write(scratch.resolve("file"));
            }
        }
    }

    private static void compile(Path sources, Path classes) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", classes.toString()));
        try (Stream<Path> files = Files.walk(sources)) {
            files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(arguments::add);
        }
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)) != 0) {
            throw new IOException("cannot compile " + sources);
        }
    }

    private static void compress() throws IOException {
        try (OutputStream archive = new GZIPOutputStream(OutputStream.nullOutputStream())) {
            Files.copy(Path.of(System.getProperty("java.home"), "lib", "modules"), archive);
        }
    }

    private static void fillMemory() {
        byte[][] held = new byte[HOG_MIB][];
        Arrays.setAll(held, unused -> new byte[MIB]);
        for (byte[] block : held) {
            Arrays.fill(block, (byte) 1);
        }
    }

    private static void write(Path path) throws IOException {
        byte[] block = new byte[MIB];
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rwd")) {
            for (int written = 0; written < FILE_MIB; written++) {
                file.write(block);
            }
        }
    }
}
