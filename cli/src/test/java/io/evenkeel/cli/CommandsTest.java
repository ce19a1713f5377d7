package io.evenkeel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CommandsTest {
    static Stream<String> commands() {
        return Stream.concat(Commands.NAMES.stream(), Stream.of("settings set", "members remove"));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void helpHasAnExample(String command) {
        Invocation help = Invocation.run((Object[]) (command + " --help").split(" "));
        assertThat(help.code()).isZero();
        assertThat(help.out()).containsPattern("Examples?:\\R.*evenkeel " + command);
    }

    @Test
    void noCommandListsThemAllOnStandardError() {
        Invocation bare = Invocation.run();
        assertThat(bare.code()).isEqualTo(2);
        assertThat(bare.out()).isEmpty();
        assertThat(bare.err()).contains(Commands.NAMES);
    }

    @Test
    void versionIsPrinted() {
        assertThat(Invocation.run("--version").out()).startsWith("evenkeel ");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "statsu | unknown command 'statsu'; did you mean status?",
                "status --jsn | did you mean --json?",
                "status --endpoints localhost | --endpoints: 'localhost' has no port",
                "status --timeout 5 | needs a unit",
                "mode manual | expected one of [AUTO, ADVISE]",
                "settings set policy.name | is not KEY=VALUE",
                "members remove | Missing required parameter",
                "history --limit -1 | negative",
                "watch --csv --json | choose one",
                "simulate no-such.csv | no-such.csv: no such file",
                "simulate x.csv --policy best | not one of steady, threshold, score",
                "simulate x.csv --set policy.windo=3 | did you mean policy.window?",
                "simulate x.csv --leader-cost NaN | out of range"
            })
    void badUsageIsOneLineAndExitsTwo(String line, String cause) {
        Invocation bad = Invocation.run((Object[]) line.split(" "));
        assertThat(bad.err()).hasLineCount(1).startsWith("evenkeel: ").contains(cause);
        assertThat(bad.out()).isEmpty();
        assertThat(bad.code()).isEqualTo(2);
    }
}
