package io.evenkeel.internal.metrics;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Programs that some tests need and a machine need not have. */
public final class Programs {
    private Programs() {}

    /** The first of these on the PATH. With none, the test is skipped, and says so where Maven will show it. */
    public static Path findOrSkip(String... names) {
        List<String> directories = List.of(System.getenv("PATH").split(Pattern.quote(File.pathSeparator), -1));
        return Stream.of(names)
                .flatMap(name -> directories.stream().map(directory -> Path.of(directory, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> {
                    String message = "Skipping a test that needs " + names[0] + ", which is not on the PATH";
                    System.err.println(message);
                    return abort(message);
                });
    }
}
