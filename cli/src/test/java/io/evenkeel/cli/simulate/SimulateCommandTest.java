package io.evenkeel.cli.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.evenkeel.cli.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulateCommandTest {
    @TempDir
    Path dir;

    @Test
    void overloadedLeaderMovesOnceToTheLightestNode() throws IOException {
        JsonObject result =
                Invocation.run("simulate", step("time,a,b,c"), "--json").json();
        assertThat(result.get("rows").getAsInt()).isEqualTo(300);
        assertThat(result.get("optimal_cost").getAsDouble()).isEqualTo(1.0);
        assertThat(result.get("never_moving_cost").getAsDouble()).isEqualTo(30.0);
        assertThat(result.get("cost").getAsDouble()).isBetween(1.0, 3.0);
        assertThat(result.getAsJsonArray("transfers")).singleElement().satisfies(element -> {
            JsonObject transfer = element.getAsJsonObject();
            assertThat(transfer.get("row").getAsInt()).isBetween(100, 106);
            assertThat(transfer.get("from").getAsString()).isEqualTo("a");
            assertThat(transfer.get("to").getAsString()).isEqualTo("c");
        });
    }

    @Test
    void compareGivesEachPolicyItsOwnResult() throws IOException {
        Path trace = step("time,a,b,c");
        JsonObject all = Invocation.run("simulate", trace, "--compare", "--json", "--leader-cost", 20)
                .json();
        assertThat(all.getAsJsonArray("policies")).hasSize(3).allSatisfy(element -> {
            JsonObject run = element.getAsJsonObject();
            String policy = run.get("policy").getAsString();
            JsonObject alone = Invocation.run("simulate", trace, "--policy", policy, "--json", "--leader-cost", 20)
                    .json();
            assertThat(run.get("cost")).isEqualTo(alone.get("cost"));
            assertThat(run.get("transfers")).isEqualTo(alone.get("transfers"));
        });
    }

    @Test
    void leaderCostColumnActsAsTheFlagDoes() throws IOException {
        Path column = write("column.csv", "time,a,b,Leader Cost", 200, row -> row + ",40,10,45");
        Path plain = write("plain.csv", "time,a,b", 200, row -> row + ",40,10");
        assertThat(Invocation.run("simulate", column).out())
                .isEqualTo(
                        Invocation.run("simulate", plain, "--leader-cost", 45).out())
                .isNotEqualTo(Invocation.run("simulate", plain).out());
    }

    @Test
    void recordedSettingsAreThoseInForceAtTheFirstRow() throws IOException {
        Path trace = write("late.csv", "time,a,b", 20, row -> (50 + row) + ",40,10");
        Path settings = Files.writeString(dir.resolve("settings.csv"), """
                time,setting,value
                0,policy.name,threshold
                50,policy.name,score
                60,policy.window,5
                """);
        Invocation replay = Invocation.run("simulate", trace, "--settings", settings, "--json");
        assertThat(replay.json().get("policy").getAsString()).isEqualTo("score");
        assertThat(replay.err()).contains("at row 10 the cluster changed to policy.window=5");
        assertThat(Invocation.run("simulate", trace, "--settings", settings, "--policy", "steady")
                        .out())
                .contains("steady");
    }

    @Test
    void recordedSettingsAreFoundByTheNamesOfTheirColumns() throws IOException {
        Path settings =
                Files.writeString(dir.resolve("settings.csv"), "value,why,setting,time\nscore,trial,policy.name,0\n");
        assertThat(Invocation.run("simulate", step("time,a,b,c"), "--settings", settings, "--json")
                        .out())
                .contains("\"policy\":\"score\"");
    }

    @Test
    void lateFaultPrintsNoResultAndWritesNoPlot() throws IOException {
        Path trace = write("bad.csv", "time,a,b", 300, row -> row + (row < 299 ? ",95,10" : ",95,oops"));
        Invocation failed = Invocation.run("simulate", trace, "--plot", dir.resolve("plot.html"));
        assertThat(failed.code()).isEqualTo(2);
        assertThat(failed.out()).isEmpty();
        assertThat(failed.err()).contains("line 301");
        assertThat(dir.resolve("plot.html")).doesNotExist();
    }

    @Test
    void plotNeverOverwritesTheTrace() throws IOException {
        Path trace = step("time,a,b,c");
        assertThat(Invocation.run("simulate", trace, "--plot", trace).code()).isEqualTo(2);
        assertThat(trace).content().startsWith("time,");
    }

    @Test
    void plotIsSelfContainedAndNamesStayText() throws IOException {
        String page = plot(step("time,</script><b>a,/*library*/,c"));
        assertThat(page).contains("uPlot=").doesNotContain("<b>a", " src=", "<link");
        assertThat(dataOf(page).getAsJsonArray("nodes"))
                .map(node -> node.getAsJsonObject().get("name").getAsString())
                .containsExactly("</script><b>a", "/*library*/", "c");
    }

    @Test
    void longTraceIsPlottedAsABoundedNumberOfMeans() throws IOException {
        JsonObject data = dataOf(plot(write("long.csv", "time,a,b", 10_000, row -> row + "," + (row % 8) + ",30")));
        assertThat(data.get("rowsPerPoint").getAsInt()).isEqualTo(8);
        assertThat(data.getAsJsonArray("nodes").get(0).getAsJsonObject().getAsJsonArray("loads"))
                .hasSize(1_250)
                .allMatch(load -> load.getAsDouble() == 3.5);
    }

    @Test
    void plotNamesTheSettingsThatGaveItsResult() throws IOException {
        Path page = dir.resolve("plot.html");
        Invocation.run(
                "simulate",
                step("time,a,b,c"),
                "--compare",
                "--set",
                "policy.window=20",
                "--leader-cost",
                5,
                "--plot",
                page);
        assertThat(dataOf(Files.readString(page)).get("settings").getAsString())
                .contains("policy.window=20", "Leading adds 5");
    }

    private String plot(Path trace) throws IOException {
        Path page = dir.resolve("plot.html");
        assertThat(Invocation.run("simulate", trace, "--plot", page).code()).isZero();
        return Files.readString(page);
    }

    private static JsonObject dataOf(String page) {
        int start = page.indexOf("id=\"data\">") + "id=\"data\">".length();
        return JsonParser.parseString(page.substring(start, page.indexOf("</script>", start)))
                .getAsJsonObject();
    }

    private Path step(String header) throws IOException {
        return write("step.csv", header, 300, row -> row + (row < 100 ? ",30" : ",95") + ",45,20");
    }

    private Path write(String name, String header, int rows, IntFunction<String> row) throws IOException {
        StringBuilder text = new StringBuilder(header).append('\n');
        for (int i = 0; i < rows; i++) {
            text.append(row.apply(i)).append('\n');
        }
        return Files.writeString(dir.resolve(name), text);
    }
}
