package io.evenkeel.cli.startup;

import io.evenkeel.cli.serve.Preloader;
import io.evenkeel.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Writes a class-data archive for the command's jar, which the launcher passes to the JVM. It halves the work of
 * starting a node. The command runs without one, so a JVM that cannot make it does not fail the build.
 */
public final class ClassArchive {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private ClassArchive() {}

    /** The arguments are the jar, which is rewritten, and the archive to write. */
    public static void main(String[] args) throws IOException, InterruptedException {
        String jar = args[0];
        Path archive = Path.of(args[1]);
        Files.deleteIfExists(archive);
        Path scratch = Files.createTempDirectory(archive.getParent(), "training");
        Path classes = scratch.resolve("classes.txt");
        Path draft = scratch.resolve("draft.jsa");
        try {
            if (train(jar, classes, scratch)
                    && java(
                            scratch,
                            "-Xshare:dump",
                            "-XX:SharedClassListFile=" + classes,
                            "-XX:SharedArchiveFile=" + draft,
                            "-cp",
                            jar)) {
                Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
            } else {
                System.err.println("This JVM made no class-data archive; the command will start more slowly.");
            }
        } finally {
            Disk.deleteTree(scratch);
        }
    }

    private static boolean train(String jar, Path classes, Path scratch) throws IOException, InterruptedException {
        if (!java(
                scratch,
                "-XX:DumpLoadedClassList=" + classes,
                "-cp",
                jar,
                TrainingRun.class.getName(),
                scratch.toString())) {
            return false;
        }
        // Threads that link one lambda at once each list it, and JDK 17 can crash on the repeat.
        List<String> lines = Files.readAllLines(classes).stream().distinct().toList();
        Files.write(classes, lines);
        prepare(Path.of(jar), lines.stream().map(line -> line.split(" ", 2)[0]).toList());
        return true;
    }

    /** Makes those of the classes that are in the jar smaller, and lists the node's own for {@link Preloader}. */
    private static void prepare(Path jar, List<String> classes) throws IOException {
        try (FileSystem entries = FileSystems.newFileSystem(jar)) {
            List<String> preloaded = new ArrayList<>();
            for (String name : classes) {
                Path entry = entries.getPath(name + ".class");
                if (Files.exists(entry)) {
                    Files.write(entry, DebugInfo.strip(Files.readAllBytes(entry)));
                    if (name.matches("(io/evenkeel/(internal|state|proto)|org/apache/ratis|com/google/protobuf)/.*")) {
                        preloaded.add(name.replace('/', '.'));
                    }
                }
            }
            Files.write(entries.getPath(Preloader.LIST), preloaded);
        }
    }

    private static boolean java(Path scratch, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(scratch.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        // Settings meant for a real node must not reach the training run.
        builder.environment().keySet().removeIf(name -> name.startsWith("EVENKEEL_"));
        Process process = builder.start();
        try {
            return process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS) && process.exitValue() == 0;
        } finally {
            process.destroyForcibly().waitFor();
        }
    }
}
