package io.evenkeel.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.chaos.cluster.Release;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Builds a made-up release: a copy of the files that a patch changes, compiled ahead of this release's classes. */
final class NextRelease {
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    private static final Path PATCH = ROOT.resolve("chaos-tests/src/test/next-version.patch");
    private static final String PATCHED_FILE = "+++ b/";

    private NextRelease() {}

    static Release build(Path directory, Map<String, String> settings) throws IOException, InterruptedException {
        Path copy = directory.resolve("sources");
        for (Path source : sources()) {
            Path target = copy.resolve(ROOT.relativize(source));
            Files.createDirectories(target.getParent());
            Files.copy(source, target);
        }
        run(copy, "patch", "-p1", "--batch", "--input=" + PATCH);
        Path generated = Files.createDirectories(directory.resolve("generated"));
        run(
                copy.resolve("proto/src/main/protobuf"),
                protoc(),
                "--java_out=" + generated,
                "evenkeel/internal/log.proto");

        Path classes = Files.createDirectories(directory.resolve("classes"));
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-nowarn", "-cp", Release.THIS.classPath(), "-d", classes.toString()));
        Stream.concat(find(copy, ".*\\.java").stream(), find(generated, "(Command.*|LogProto)\\.java").stream())
                .forEach(file -> arguments.add(file.toString()));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .as("the exit status of javac")
                .isZero();
        return new Release(classes + File.pathSeparator + Release.THIS.classPath(), settings);
    }

    /** The compiler copies a constant into each class that names it, so those are compiled again too. */
    private static List<Path> sources() throws IOException {
        List<Path> sources = new ArrayList<>(find(ROOT.resolve("proto/src/main/protobuf"), ".*\\.proto"));
        Files.readAllLines(PATCH).stream()
                .filter(line -> line.startsWith(PATCHED_FILE))
                .forEach(line -> sources.add(ROOT.resolve(line.substring(PATCHED_FILE.length()))));
        for (String module : List.of("state-machine", "raft-node")) {
            for (Path file : find(ROOT.resolve(module).resolve("src/main/java"), ".*\\.java")) {
                if (Files.readString(file).contains("Versions.CURRENT")) {
                    sources.add(file);
                }
            }
        }
        return sources.stream().distinct().toList();
    }

    /** The one that built this release. */
    private static String protoc() throws IOException {
        return find(ROOT.resolve("proto/target"), "protoc-\\p{XDigit}+\\.exe")
                .get(0)
                .toString();
    }

    private static List<Path> find(Path directory, String name) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(file -> file.getFileName().toString().matches(name))
                    .toList();
        }
    }

    private static void run(Path directory, String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
