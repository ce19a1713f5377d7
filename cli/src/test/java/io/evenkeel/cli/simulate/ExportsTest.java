package io.evenkeel.cli.simulate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.evenkeel.cli.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** One trace, in the shapes that monitoring systems export, gives one result. */
class ExportsTest {
    private static final int ROWS = 150;
    private static final long START = 1_740_839_400;

    @TempDir
    Path dir;

    private interface Line {
        String of(int row, int node, int load);
    }

    static Stream<Arguments> exports() {
        return Stream.of(
                arguments("1 2 3", byTime("time,node,cpu", (t, n, v) -> t + "," + n + "," + v)),
                arguments("1 2 3", byNode("time,node,cpu", (t, n, v) -> t + "," + n + "," + v)),
                arguments("1 2 3", byTime("time,slot,cpu", (t, n, v) -> t + "," + n + "," + v)),
                arguments("1.0 2.0 3.0", byTime("time,node,cpu", (t, n, v) -> t + "," + n + ".0," + v)),
                arguments("n1 n2 n3", byNode("time,box,cpu", (t, n, v) -> t + ",n" + n + "," + v)),
                arguments(
                        "n1 n2 n3",
                        byNode(
                                "sep=;\nSeries;Time;Value",
                                (t, n, v) -> "\"n" + n + "\";" + Instant.ofEpochSecond(START + t) + ";" + v + ",0")),
                arguments(
                        "p1 p2 p3",
                        byNode("pod,namespace,timestamp,value", (t, n, v) -> "p" + n + ",prod," + t + "," + v)),
                arguments(
                        "db/ns1 db/ns2 db/ns3",
                        byTime("pod,namespace,timestamp,value", (t, n, v) -> "db,ns" + n + "," + t + "," + v)),
                arguments(
                        "h1 h2 h3",
                        byNode(
                                "#datatype,string,long\n,result,table,_time,_value,_field,host",
                                (t, n, v) -> ",," + n + "," + Instant.ofEpochSecond(t) + "," + v + ",usage,h" + n)),
                arguments(
                        "h1 h2 h3",
                        byTime("time,host,state,cpu", (t, n, v) -> t + ",h" + n + (v > 90 ? ",hot," : ",ok,") + v)),
                // Each node is scraped at a moment of its own.
                arguments("1 2 3", byTime("time,node,cpu", (t, n, v) -> (15 * t + 4 * n) + "," + n + "," + v)),
                arguments(
                        "h1 h2 h3",
                        byNode("ts,host,cpu", (t, n, v) -> (15 * t + 4 * n + t * n % 2) + ",h" + n + "," + v)),
                arguments("h1 h2 h3", byNode("time,host,cpu", (t, n, v) -> monthFirst(t) + ",h" + n + "," + v)),
                arguments("h1:9100 h2:9100 h3:9100", prometheus()),
                arguments("a b c", wide("index,time,a,b,c", t -> t + "," + t + "," + loads(t))),
                arguments("a b c", wide("lfd,time,a,b,c", t -> t + 1 + "," + t + "," + loads(t))),
                arguments("a b c", wide("time,avg,a,b,c,Total (%)", t -> t + ",40," + loads(t) + ",160")),
                arguments("a b c", wide("time,cluster,a,b,c", t -> t + ",prod," + loads(t))),
                arguments("server host c", wide("time,server,host,c", t -> t + "," + loads(t))));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("exports")
    void exportGivesThePlainTracesResult(String nodes, String text) throws IOException {
        JsonObject result = simulate(text).json();
        assertSameAsPlain(result);
        assertThat(nodesOf(result)).containsExactly(nodes.split(" "));
    }

    @Test
    void whatIsLeftOutIsNamed() throws IOException {
        assertThat(simulate(wide("index,time,avg,a,b,c", t -> t + "," + t + ",40," + loads(t)))
                        .err())
                .contains("not nodes, and left out: index, avg", "--nodes");
        Invocation series = simulate("Series;Time;Value\navg;0;9\na;0;9\nb;0;9\nleader_cost;0;70\n");
        assertThat(series.err()).contains("left out: avg");
        assertThat(nodesOf(series.json())).containsExactly("a", "b");
    }

    @Test
    void nodesCanBeChosenAndOrdered() throws IOException {
        assertThat(nodesOf(simulate(wide("time,max,b,c", t -> t + "," + loads(t)), "--nodes", "c,max")
                        .json()))
                .containsExactly("c", "max");
        assertThat(nodesOf(simulate(prometheus(), "--nodes", "h3:9100,h1:9100").json()))
                .containsExactly("h3:9100", "h1:9100");
        assertThat(simulate(prometheus(), "--nodes", "h1:9100,h9").err()).contains("--nodes: the trace has no h9");
    }

    @Test
    void columnsCanBeNamed() throws IOException {
        String text = byNode("time,slot,mem,cpu", (t, n, v) -> t + "," + n + ",7," + v);
        assertSameAsPlain(
                simulate(text, "--node-column", "slot", "--load-column", "cpu").json());
    }

    @Test
    void costOfLeadingIsReadInLongForm() throws IOException {
        JsonElement expected = simulate(plain(), "--leader-cost", "25").json().get("cost");
        String column = byTime("time,node,cpu,leader_cost", (t, n, v) -> t + ",n" + n + "," + v + ",25");
        String series = byTime(
                "time,node,cpu", (t, n, v) -> t + ",n" + n + "," + v + (n == 3 ? "\n" + t + ",leader_cost,25" : ""));
        assertThat(simulate(column).json().get("cost")).isEqualTo(expected);
        assertThat(simulate(series).json().get("cost")).isEqualTo(expected);
    }

    @Test
    void absentLinesAreGapsAndGapsAreReported() throws IOException {
        String text = byNode("time,node,cpu", (t, n, v) -> n == 1 && t >= 10 && t < 40 ? "" : t + ",n" + n + ",20");
        JsonObject result = simulate(text).json();
        assertThat(result.get("rows").getAsInt()).isEqualTo(ROWS);
        assertThat(result.get("never_moving_cost").getAsDouble())
                .isEqualTo(25 * 50.0 / ROWS)
                .isEqualTo(result.get("never_moving_gap_cost").getAsDouble());
        assertThat(result.get("gaps").toString()).isEqualTo("[{\"node\":\"n1\",\"missing_rows\":30,\"longest\":30}]");
        assertThat(result.get("gap_scoring").getAsString()).contains("5 rows", "100");
        assertThat(Invocation.run("simulate", dir.resolve("export")).out())
                .contains("n1 has no sample in 30 of 150 rows", "scored as 100", "FROM GAPS");
    }

    @Test
    void rowsThatAreAbsentForEveryNodeAreReported() throws IOException {
        assertThat(simulate(wide("time,a,b,c", t -> (t < 50 ? t : t + 599) + "," + loads(t)))
                        .err())
                .contains("no rows for 10m before 649");
    }

    @Test
    void roundingJustOutsideTheRangeIsForgiven() throws IOException {
        Invocation run = simulate("time,a,b\n0,100.02,-0.03\n");
        assertThat(run.json().get("never_moving_cost").getAsDouble()).isEqualTo(50);
        assertThat(run.err()).contains("2 loads");
        assertThat(simulate("time,a,b\n0,1.002,0.3\n").err()).contains("--scale fraction");
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                arguments("timestamp,value\n0,5\n1,6\n", "only one node, value"),
                arguments("time,avg,a\n0,5,5\n", "only one node, a"),
                arguments("time,host,cpu\n0,a,5\n1,a,5\n", "only one node, a"),
                arguments("time,host,cpu,mem\n0,a,5,6\n0,b,5,6\n", "--load-column with one of cpu, mem"),
                arguments(
                        "time,host,metric,value\n0,a,cpu,5\n0,a,mem,6\n",
                        "line 3: a has more than one series, which differ in metric"),
                arguments("time,host,cpu\n0,a,5\n0,b,5\n0,a,6\n", "line 4: a has two samples at 0"),
                arguments("time,host,cpu\n1,a,5\n1,b,5\n0,a,6\n", "line 4: time goes back"),
                arguments("time,host,cpu\n0,a,5\n0,b,140\n", "line 3: b: 140 is out of range"),
                arguments("time,host,cpu\n0,a,5\n0,,5\n", "line 3: a sample names no node"),
                arguments(
                        "time,host,cpu\n23:59:58,a,5\n23:59:59,a,5\n00:00:00,a,5\n00:00:00,b,5\n", "clock is set back"),
                arguments(wide("time,host,cpu", t -> "0,h" + t + ",5"), "line 32: there are more than 30 nodes"),
                arguments("{\"status\":\"error\",\"error\":\"bad step\"}", "Prometheus answered: bad step"),
                arguments("{\"data\":{\"result\":[{\"metric\":{},\"value\":[1,\"2\"]}]}}", "use query_range"),
                arguments("{\"data\":{\"result\":[]}}", "there are no loads"),
                arguments("{\"panels\":[]}", "not an answer to Prometheus's query_range"),
                arguments(prometheus().substring(0, 500), "cut short or malformed"),
                arguments(prometheus() + prometheus(), "cut short or malformed"),
                arguments("{\"error\":\"" + "x".repeat(200_000), "over 100,000 characters"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("faults")
    void refusalNamesTheCause(String text, String cause) throws IOException {
        Invocation refused = simulate(text);
        assertThat(refused.err()).contains(cause);
        assertThat(refused.code()).isEqualTo(2);
    }

    private void assertSameAsPlain(JsonObject result) throws IOException {
        JsonObject plain = simulate(plain()).json();
        for (String figure : List.of("rows", "cost", "optimal_cost", "never_moving_cost")) {
            assertThat(result.get(figure)).as(figure).isEqualTo(plain.get(figure));
        }
    }

    private Invocation simulate(String text, String... options) throws IOException {
        Path file = Files.writeString(dir.resolve("export"), text);
        return Invocation.run(Stream.concat(Stream.of("simulate", file.toString(), "--json"), Stream.of(options))
                .toArray());
    }

    private static List<String> nodesOf(JsonObject result) {
        return result.getAsJsonArray("nodes").asList().stream()
                .map(JsonElement::getAsString)
                .toList();
    }

    private static int load(int row, int node) {
        return node == 1 ? (row < 50 ? 30 : 95) : node == 2 ? 45 + row % 7 : 20 + row % 3;
    }

    private static String loads(int row) {
        return load(row, 1) + "," + load(row, 2) + "," + load(row, 3);
    }

    private static String plain() {
        return wide("time,a,b,c", row -> row + "," + loads(row));
    }

    private static String wide(String header, IntFunction<String> line) {
        return IntStream.range(0, ROWS).mapToObj(line).collect(joining("\n", header + "\n", "\n"));
    }

    private static String byTime(String header, Line line) {
        return wide(
                header,
                row -> IntStream.rangeClosed(1, 3)
                        .mapToObj(node -> line.of(row, node, load(row, node)))
                        .collect(joining("\n")));
    }

    private static String byNode(String header, Line line) {
        return IntStream.rangeClosed(1, 3)
                .mapToObj(node -> wide("", row -> line.of(row, node, load(row, node))))
                .collect(joining("", header, ""));
    }

    /** Passes from 1/12, which has two readings, to 1/13, which has one. */
    private static String monthFirst(int row) {
        return DateTimeFormatter.ofPattern("M/d/uuuu HH:mm:ss", Locale.ROOT)
                .format(LocalDateTime.of(2025, 1, 12, 23, 59).plusSeconds(row));
    }

    private static String prometheus() {
        return IntStream.rangeClosed(1, 3)
                .mapToObj(node -> IntStream.range(0, ROWS)
                        .mapToObj(row -> "[" + (START + row) + ".781,\"" + load(row, node) + "\"]")
                        .collect(joining(
                                ",",
                                "{\"metric\":{\"instance\":\"h" + node + ":9100\",\"job\":\"node\"},\"values\":[",
                                "]}")))
                .collect(joining(
                        ",", "{\"status\":\"success\",\"data\":{\"resultType\":\"matrix\",\"result\":[", "]}}"));
    }
}
