package io.evenkeel.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.cli.CommandProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
class DemoCommandTest {
    @TempDir
    Path dir;

    @Test
    void showsAHandOverAFailoverAndJobsAndLeavesNothing() throws IOException {
        try (CommandProcess demo = new CommandProcess(dir, "demo")) {
            List<ProcessHandle> children = childrenOnceStarted(demo);
            assertThat(demo.code()).as(demo.out() + demo.err()).isZero();
            assertThat(demo.out())
                    .containsSubsequence("Dashboard: http://127.0.0.1:", "Hand-over:", "Why:", "kill -9", "Failover:")
                    .containsSubsequence("Failover:", "12 jobs", "indexer", "Shed:", "Why:", "indexer");
            assertThat(children).noneMatch(ProcessHandle::isAlive);
            assertThat(demo.temporary()).isEmptyDirectory();
        }
    }

    @ParameterizedTest(name = "kill -9: {0}")
    @ValueSource(booleans = {false, true})
    void leavesNothingWhenStopped(boolean forcibly) throws IOException {
        try (CommandProcess demo = new CommandProcess(dir, "demo")) {
            List<ProcessHandle> children = childrenOnceStarted(demo);
            assertThat(demo.temporary()).isNotEmptyDirectory();
            if (forcibly) {
                demo.process().destroyForcibly();
            } else {
                demo.process().destroy();
            }
            assertThat(demo.code()).isNotZero();
            await().untilAsserted(() -> {
                assertThat(children).noneMatch(DemoCommandTest::isRunning);
                assertThat(demo.temporary()).isEmptyDirectory();
            });
        }
    }

    @Test
    void failsWhenANodeDiesUnasked() throws IOException {
        try (CommandProcess demo = new CommandProcess(dir, "demo")) {
            List<ProcessHandle> children = childrenOnceStarted(demo);
            children.stream()
                    .filter(child -> !isJanitor(child, children))
                    .findFirst()
                    .orElseThrow()
                    .destroyForcibly();
            assertThat(demo.code()).isOne();
            assertThat(demo.err()).hasLineCount(1).contains("exited with code 137");
            assertThat(demo.temporary()).isEmptyDirectory();
        }
    }

    private static List<ProcessHandle> childrenOnceStarted(CommandProcess demo) {
        demo.awaitLine("Started 3 nodes");
        List<ProcessHandle> children = demo.process().children().toList();
        assertThat(children).hasSize(4);
        return children;
    }

    /** The janitor is started, and answers, before any node. */
    private static boolean isJanitor(ProcessHandle child, List<ProcessHandle> all) {
        return all.stream()
                .noneMatch(other -> other.info()
                        .startInstant()
                        .orElseThrow()
                        .isBefore(child.info().startInstant().orElseThrow()));
    }

    /** In a container with no init process, a dead orphan stays a zombie, which Java takes for alive. */
    private static boolean isRunning(ProcessHandle process) {
        try {
            return process.isAlive()
                    && !(OS.LINUX.isCurrentOs()
                            && Files.readString(Path.of("/proc/" + process.pid() + "/stat"))
                                    .contains(") Z "));
        } catch (IOException gone) {
            return false;
        }
    }
}
