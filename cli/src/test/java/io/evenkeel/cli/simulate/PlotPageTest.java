package io.evenkeel.cli.simulate;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import io.evenkeel.cli.Invocation;
import io.evenkeel.cli.watchdog.Programs;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlotPageTest {
    /** Counts the columns of pixels that hold the second node's colour, which is the only red one, near a load of 20. */
    private static final String PROBE = """
            <script>
            queueMicrotask(() => {
              const { ctx, bbox } = charts[0];
              const row = Math.floor(charts[0].valToPos(20, "y", true));
              const pixels = ctx.getImageData(bbox.left, row, bbox.width, 1).data;
              const red = pixels.filter((value, i) => i % 4 === 0 && value > pixels[i + 2] + 50).length;
              document.body.dataset.line = red > 0.9 * bbox.width ? "whole" : "broken";
            });
            </script>""";

    @TempDir
    Path dir;

    @Test
    void pageOpensWithTheScoresAndDrawsANodeThatHasASampleInEveryOtherRow() throws Exception {
        StringBuilder trace = new StringBuilder("time,a,b\n");
        for (int row = 0; row <= 40; row++) {
            trace.append(row).append(row % 2 == 0 ? ",40,20\n" : ",40,\n");
        }
        Path page = dir.resolve("plot.html");
        Invocation.run("simulate", Files.writeString(dir.resolve("trace.csv"), trace), "--compare", "--plot", page);
        Files.writeString(page, PROBE, APPEND);

        assertThat(rendered(page))
                .contains("data-line=\"whole\"")
                .containsSubsequence("<table class=\"scores\">", "steady", "threshold", "</table>", "<canvas");
    }

    private String rendered(Path page) throws Exception {
        File chromium = Stream.of("chromium", "chromium-browser", "google-chrome")
                .flatMap(name -> Programs.find(name).stream())
                .findFirst()
                .orElseGet(() -> abort("chromium is not on the PATH"));
        Path document = dir.resolve("document.html");
        Process browser = new ProcessBuilder(
                        chromium.getPath(),
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--user-data-dir=" + dir.resolve("profile"),
                        "--dump-dom",
                        page.toUri().toString())
                .redirectOutput(document.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(browser.waitFor(90, SECONDS)).isTrue();
        } finally {
            browser.descendants().forEach(ProcessHandle::destroyForcibly);
            browser.destroyForcibly();
        }
        return Files.readString(document);
    }
}
