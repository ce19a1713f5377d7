package io.evenkeel.examples;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * A code block that follows a comment such as {@code <!-- from examples/src/.../QuickStart.java -->} is a run of lines
 * from that file, apart from indentation.
 */
class SnippetsTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern MARK =
            Pattern.compile("<!-- from (\\S+) -->\\s*(?:```\\w*\\R(.*?)```)?", Pattern.DOTALL);

    @TestFactory
    List<DynamicTest> snippetsMatchTheirSource() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (Path page : pages()) {
            for (Matcher mark = MARK.matcher(Files.readString(page)); mark.find(); ) {
                Path source = ROOT.resolve(mark.group(1));
                String snippet = mark.group(2);
                tests.add(dynamicTest(page.getFileName() + " quotes " + source.getFileName(), () -> {
                    assertThat(snippet)
                            .as("the block after the mark in %s", page)
                            .isNotBlank();
                    assertThat(unindented(Files.readString(source)))
                            .withFailMessage("%s quotes lines that are not in %s:%n%s", page, source, snippet)
                            .contains(unindented(snippet));
                }));
            }
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            return Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    private static String unindented(String text) {
        return text.lines().map(String::strip).collect(joining("\n", "\n", "\n"));
    }
}
