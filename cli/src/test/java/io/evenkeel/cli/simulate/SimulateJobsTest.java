package io.evenkeel.cli.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.evenkeel.cli.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulateJobsTest {
    @TempDir
    Path dir;

    @Test
    void jobsStartInTurnAndLeaveTheNodeThatTurnsHot() throws IOException {
        Path nodes = write("nodes.csv", "time,b,a,c", 200, row -> row + ",10," + (row < 100 ? 10 : 90) + ",10");
        Path jobs = write("jobs.csv", "time,z,default,count,y,x", 200, row -> row + ",1,2,3,4,8");
        JsonObject result =
                Invocation.run("simulate", nodes, "--jobs", jobs, "--json").json();

        List<JsonObject> transfers = result.getAsJsonArray("transfers").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
        assertThat(transfers)
                .allMatch(transfer -> transfer.get("from").getAsString().equals("a"))
                .allSatisfy(
                        transfer -> assertThat(transfer.get("row").getAsInt()).isBetween(100, 115))
                .extracting(transfer -> transfer.get("job").getAsString())
                .containsExactlyInAnyOrder("default", "x");
        assertThat(result.get("never_moving_cost").getAsDouble()).isEqualTo(100 * 2 * 50 / 1_000.0);
        assertThat(result.get("cost").getAsDouble()).isBetween(0.6, 2.0);
        assertThat(Invocation.run("simulate", nodes, "--jobs", jobs).out()).contains(": x, a -> ");
    }

    @Test
    void quietTraceMovesNothingHoweverUnevenItsCosts() throws IOException {
        Path nodes = write("nodes.csv", "time,a,b", 100, row -> row + ",5,5");
        Path jobs = write("jobs.csv", "time;p;q;r;s;Total", 100, row -> row + ";20;0,5;20;;40,5");
        Invocation run = Invocation.run("simulate", nodes, "--jobs", jobs, "--json");

        assertThat(run.json().getAsJsonArray("transfers")).isEmpty();
        assertThat(run.json().getAsJsonArray("jobs")).hasSize(4);
        assertThat(run.err()).contains("left out: Total");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "p,q,comments       | 2,4,3      | 3",
                "p,q,count          | 2,4,5      | 3",
                "p,total            | 2,7        | 2",
                "p,q,Notes          | 2,4,fine   | 2",
                "p,q,Notes          | 2,4,       | 2",
                "p,q,Total,avg,Max  | 2,4,6,3,4  | 2",
                "p,q,max,Total      | 2,4,1,7    | 3"
            })
    void lastColumnsAreJobsUnlessTheirCellsAreNotesOrSummaries(String names, String cells, int count)
            throws IOException {
        Path nodes = write("nodes.csv", "time,a,b", 10, row -> row + ",5,5");
        Path jobs = write("jobs.csv", "time," + names, 10, row -> row + "," + cells);

        assertThat(Invocation.run("simulate", nodes, "--jobs", jobs, "--json")
                        .json()
                        .getAsJsonArray("jobs"))
                .hasSize(count);
    }

    @Test
    void jobsMayStandBeforeTheTime() throws IOException {
        Path nodes = write("nodes.csv", "time,a,b", 10, row -> row + ",5,5");
        Path last = write("last.csv", "p,q,date", 10, row -> "2,4," + row);
        Path middle = write("middle.csv", "id,site,p,time,q", 10, row -> (row + 1) + ",north,2," + row + ",4");

        for (Path jobs : List.of(last, middle)) {
            assertThat(Invocation.run("simulate", nodes, "--jobs", jobs, "--json")
                            .out())
                    .contains("\"jobs\":[\"p\",\"q\"]");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "time,j       | 9 | 0 | 1 | jobs.csv: it ends after 9 rows",
                "time,j | 11 | 0 | 1 | jobs.csv: it goes on after the 10 rows",
                "time,j | 10 | 5 | 1 | jobs.csv: row 0 is at 5, but at 0",
                "time,j | 10 | 0 | 250 | jobs.csv, line 2: j: 250 is out of range",
                "time,j,j | 10 | 0 | 1,1 | jobs.csv, line 1: two columns are named j",
                "a,b | 10 | 0 | 1 | is a header such as time,job1,job2"
            })
    void badJobsFileIsRefusedWithItsCause(String header, int rows, int start, String cells, String message)
            throws IOException {
        Path nodes = write("nodes.csv", "time,a,b", 10, row -> row + ",5,5");
        Path jobs = write("jobs.csv", header, rows, row -> (start + row) + "," + cells);
        Invocation run = Invocation.run("simulate", nodes, "--jobs", jobs);

        assertThat(run.code()).isEqualTo(2);
        assertThat(run.err()).contains(message);
        assertThat(run.out()).isEmpty();
    }

    private Path write(String name, String header, int rows, IntFunction<String> row) throws IOException {
        return Files.write(
                dir.resolve(name),
                Stream.concat(Stream.of(header), IntStream.range(0, rows).mapToObj(row))
                        .toList());
    }
}
