package io.evenkeel.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.evenkeel.internal.config.JobList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobCommandsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''    | ''  | tool --job x -- y                    | default: tool --job x -- y
            ''    | a,b | tool                                 | a: tool; b: tool
            a,b   | a   | tool --job x -v -- y                 | a: tool --job x -v -- y; b: tool --job x -v -- y
            a=0.9 | ''  | one 1 --job b --job=c -- two --job d | a: one 1; b: two --job d; c: two --job d
            """)
    void eachJobGetsItsCommand(String flag, String setting, String words, String expected) {
        assertThat(read(flag, setting, words)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a     | ''  | one --job a -- two | job 'a' has two commands
            a     | ''  | one --job b --     | job 'b' has no command
            a     | a,b | one                | lists 'b', which has no command
            a/b   | ''  | one                | cannot name a job
            a=two | ''  | one                | is 0 to 1
            """)
    void mistakeIsNamed(String flag, String setting, String words, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(flag, setting, words))
                .withMessageContaining(cause);
    }

    private static String read(String flag, String setting, String words) {
        return JobCommands.read(
                        flag.isEmpty() ? List.of() : List.of(flag),
                        List.of(words.split(" ", -1)),
                        setting.isEmpty() ? Map.of() : JobList.parse(setting))
                .entrySet()
                .stream()
                .map(job ->
                        job.getKey() + ": " + String.join(" ", job.getValue().words()))
                .collect(Collectors.joining("; "));
    }
}
