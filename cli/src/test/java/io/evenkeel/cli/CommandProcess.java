package io.evenkeel.cli;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A command line run in a JVM of its own, for what only a real process shows: signals, exits and the log. */
public final class CommandProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Path out;
    private final Path err;
    private final Path temporary;
    private final Process process;

    public CommandProcess(Path dir, Object... args) throws IOException {
        out = Files.createTempFile(dir, "out", ".txt");
        err = Files.createTempFile(dir, "err", ".txt");
        temporary = Files.createTempDirectory(dir, "tmp");
        List<String> words = Arrays.stream(args).map(Object::toString).toList();
        process = builder(List.of("-Djava.io.tmpdir=" + temporary), words)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
    }

    public static ProcessBuilder builder(List<String> jvmFlags, List<String> words) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
        command.addAll(jvmFlags);
        command.addAll(program());
        command.addAll(words);
        return new ProcessBuilder(command);
    }

    /** The packed jar in {@code mvn verify}, and the compiled classes for a test that is run by itself. */
    private static List<String> program() {
        String packed = System.getProperty("evenkeel.packed");
        return packed == null
                ? List.of("-cp", System.getProperty("java.class.path"), Main.class.getName())
                : List.of("-XX:SharedArchiveFile=" + packed + ".jsa", "-Xlog:cds*=off", "-jar", packed + ".jar");
    }

    public Process process() {
        return process;
    }

    /** The process's {@code java.io.tmpdir}. */
    public Path temporary() {
        return temporary;
    }

    public void awaitLine(String text) {
        await().atMost(PATIENCE).until(() -> out().contains(text) || err().contains(text) || !process.isAlive());
    }

    public int code() {
        await().atMost(PATIENCE).until(() -> !process.isAlive());
        return process.exitValue();
    }

    public String out() throws IOException {
        return Files.readString(out);
    }

    public String err() throws IOException {
        return Files.readString(err);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
