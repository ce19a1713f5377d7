package io.evenkeel.cli.trace;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceReaderTest {
    private static final String CLEAN = "time,a,b\n0,45.5,57\n1,,100\n";
    private static final String EXPECTED = "[a, b] [45.5, 57.0] [NaN, 100.0]";

    @ParameterizedTest
    @ValueSource(
            strings = {
                CLEAN,
                "time,a,b,Remarks\n-,cpu,cpu,\n0,45.5,57,deploy 7\n1,,100,\n",
                "time;a;b\r\n0;45,5;57\r\n1;;100",
                "time\ta\tb\n0\t45.5\t57\n1\t\t100\n",
                "\ufeffsep=,\n\"Time\",\"a\",\"b\"\n2025-03-01 14:30:00,45.5%,57%\n2025-03-01 14:30:15,null,100%\n",
                "CPU by host,,\nDate,2025-03-01,\n\n,,\nTIME , a , b,\n0, \"45,5\", 57\u00a0%,\n,,,\n\n1,NaN,1e2,\n \n",
                "# exported\ntime (s),a,b\ns,%,%\n0,45.5,57\n# restart\ntime (s),a,b\n1,#N/A,100\nAverage,45.5,78.5\n",
                ",Date,Time,a,b\n0,31/01/2025,23:59:59,45.5,57\n1,01/02/2025,00:00:00,-,100\n"
            })
    void exportsGiveTheCleanFilesRows(String text) throws IOException {
        assertThat(read(text.getBytes(UTF_8), null)).isEqualTo(EXPECTED);
    }

    @Test
    void unicodeTextFromASpreadsheetIsRead() throws IOException {
        assertThat(read(("\ufeff" + CLEAN).getBytes(UTF_16LE), null)).isEqualTo(EXPECTED);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1740839400 | 1740839415",
                "1740839400000 | 1740839415000",
                "985 | 1,000",
                "985 | 1.000",
                "2025-03-01T14:30:00Z | 2025-03-01T20:00:15.000+05:30",
                "2025/03/01 14:30:00 UTC | 2025/03/01 15:30:15 +0100",
                "12.01.2025 23:59:50 | 13.01.2025 00:00:05",
                "1/12/25 11:59:50 PM | 1/13/25 12:00:05 AM",
                "1 Mar 2025 14:30 | March 1, 2025 14:30:15",
                "14:30:00 | 14:30:15"
            })
    void timesAreUnderstood(String first, String fifteenSecondsLater) {
        TimeParser moments = new TimeParser();
        RowTime start = moments.parse(first);
        assertThat(moments.parse(fifteenSecondsLater).secondsSince(start)).isEqualTo(15);
    }

    @Test
    void theEndOfSummerTimeIsNotDisorder() throws IOException {
        String text = "time,a,b\n2025-10-26 02:58,5,5\n2025-10-26 02:59,5,5\n2025-10-26 02:00,5,6\n";
        assertThat(read(text.getBytes(UTF_8), null)).endsWith("[5.0, 6.0]");
    }

    @Test
    void fractionsNeedAScale() throws IOException {
        byte[] fractions = "time,a,b\n0,0.455,0.57\n1,,1\n".getBytes(UTF_8);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(fractions, null))
                .withMessageContaining("--scale");
        assertThat(read(fractions, LoadParser.Scale.FRACTION)).isEqualTo(EXPECTED);
        assertThat(read(fractions, LoadParser.Scale.PERCENT)).contains("0.455");
        assertThat(read("time,a,b\n0,0.4%,1%\n".getBytes(UTF_8), null)).contains("0.4");
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                arguments("", "t.csv: the file is empty"),
                arguments("0,1,2\n", "t.csv: no line near the top is a header"),
                arguments("PK\3\4", "save it as CSV"),
                arguments("time,a,b\n", "t.csv: there are no loads"),
                arguments("time,a,a\n", "line 1: two columns are named a"),
                arguments("Title\n\ntime,a,b\n\n0,5,busy\n", "line 5: b: 'busy' is not a load"),
                arguments("time,a,b\n0,5,5\n1,5,5d", "line 3: b: '5d' is not a load"),
                arguments("time,a,b\n0,5,140\n", "line 2: b: 140 is out of range"),
                arguments("time,a,b\n0,5,-1\n", "line 2: b: -1 is out of range"),
                arguments(
                        "time,a,b\n0,45,5,57,2\n", "line 2: the header has 3 cells and this row has 5; quote decimal"),
                arguments("time,a,b\n0,45\n", "line 2: the header has 3 cells and this row has 2"),
                arguments("time,a,,b\n0,5,5,5\n", "line 2: column 3 has a value but no name"),
                arguments("time,a,b\nnoon,5,5\n", "line 2: 'noon' is not a time"),
                arguments("time,a,b\n2025-03-01 14:31,5,5\n2025-03-01 14:30,5,5\n", "line 3: time goes back"),
                arguments("time,a,b\n0,\"5,5\n1,5,5\n", "line 2: a quotation mark is not closed"),
                arguments("time,a,b\n0,\"" + "5,5\n".repeat(50_000), "line 2: the row is over 100,000 characters"),
                arguments("x".repeat(200_000), "line 1: the row is over 100,000 characters"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("faults")
    void faultsNameTheLineAndTheCause(String text, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(text.getBytes(UTF_8), null))
                .withMessageContaining(message);
    }

    private static String read(byte[] bytes, LoadParser.Scale scale) throws IOException {
        try (TraceReader trace = new TraceReader(
                "t.csv", new ByteArrayInputStream(bytes), new TraceOptions(scale, List.of(), null, null), note -> {})) {
            List<String> parts = new ArrayList<>(List.of(trace.nodes().toString()));
            for (TraceRow row = trace.next(); row != null; row = trace.next()) {
                parts.add(Arrays.toString(row.loads()));
            }
            return String.join(" ", parts);
        }
    }
}
