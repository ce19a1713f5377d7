package io.evenkeel.cli.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.JobStatus;
import io.evenkeel.proto.v1.MemberStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceRecorderTest {
    private static final Map<String, Double> LOADS = Map.of("a", 10.0, "b", 50.0, "c", 20.0);

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final Terminal terminal = new Terminal(new PrintWriter(out), new PrintWriter(err), CompletableFuture::new);

    @Test
    void leaderComesFirstAndItsCostMovesToItsOwnColumn() throws IOException {
        record(null, cycle(1, "b", LOADS), cycle(2, "c", LOADS), cycle(3, "a", LOADS));
        assertThat(out).hasToString("""
                time,b,a,c,leader_cost
                1970-01-01T00:00:01Z,35.00,10.00,20.00,15.00
                1970-01-01T00:00:02Z,50.00,10.00,5.00,15.00
                1970-01-01T00:00:03Z,50.00,0.00,20.00,10.00
                """);
    }

    @Test
    void namedJobsCostsMoveToTheirOwnFileInColumnsThatGoRoundTheNodes(@TempDir Path dir) throws IOException {
        List<JobStatus> jobs = List.of(
                JobStatus.newBuilder().setName("default").setLeader("b").build(),
                JobStatus.newBuilder().setName("p").setLeader("a").setCost(4).build(),
                JobStatus.newBuilder().setName("q").setLeader("b").build());
        Path file = dir.resolve("jobs.csv");
        try (TraceRecorder recorder = new TraceRecorder(
                terminal, null, null, new JobCostsWriter(file, () -> Optional.of(jobs), terminal::note))) {
            for (int number : List.of(1, 3)) {
                ClusterStatus.Builder status = cycle(number, "b", LOADS);
                status.getMembersBuilderList()
                        .forEach(member -> member.setJobsCost(member.getId().equals("a") ? 4 : 0));
                recorder.record(status.build());
            }
        }

        assertThat(out).hasToString("""
                time,b,a,c
                1970-01-01T00:00:01Z,50.00,6.00,20.00
                1970-01-01T00:00:02Z,,,
                1970-01-01T00:00:03Z,50.00,6.00,20.00
                """);
        assertThat(file).hasContent("""
                time,q,p
                1970-01-01T00:00:01Z,,4.000
                1970-01-01T00:00:02Z,,
                1970-01-01T00:00:03Z,,4.000
                """);
    }

    @Test
    void everyCycleGetsExactlyOneRow() throws IOException {
        record(null, cycle(1, "b", LOADS), cycle(1, "b", LOADS), cycle(3, "b", LOADS), cycle(2, "b", LOADS));
        assertThat(out.toString()).hasLineCount(4).contains("\n1970-01-01T00:00:02Z,,,,\n");
        assertThat(err.toString()).contains("missed 1 cycle,");
    }

    @Test
    void columnsStayPutWhenMembersChange() throws IOException {
        record(null, cycle(1, "b", LOADS), cycle(2, "b", Map.of("b", 50.0, "c", 20.0, "d", 5.0)));
        assertThat(out.toString()).endsWith("02Z,35.00,,20.00,15.00\n");
        assertThat(err.toString()).contains("a has left", "d has joined");
    }

    @Test
    void settingsCarryTheTimeOfTheRowFromWhichTheyHeld(@TempDir Path dir) throws IOException {
        Path file = dir.resolve("settings.csv");
        record(
                file,
                cycle(1, "b", LOADS),
                cycle(2, "b", LOADS),
                cycle(3, "b", LOADS).putSettings("policy.name", "=1+1"));
        assertThat(file).hasContent("""
                time,setting,value
                1970-01-01T00:00:01Z,policy.name,steady
                1970-01-01T00:00:03Z,policy.name,'=1+1
                """);
    }

    @Test
    void anotherClusterEndsTheRecording() {
        assertThatThrownBy(() ->
                        record(null, cycle(1, "b", LOADS), cycle(2, "b", LOADS).setCluster("other")))
                .hasMessageContaining("another cluster");
    }

    private void record(Path settings, ClusterStatus.Builder... statuses) throws IOException {
        try (TraceRecorder recorder = new TraceRecorder(terminal, settings, null, null)) {
            for (ClusterStatus.Builder status : statuses) {
                recorder.record(status.build());
            }
        }
    }

    private static ClusterStatus.Builder cycle(long number, String leader, Map<String, Double> loads) {
        ClusterStatus.Builder status = ClusterStatus.newBuilder()
                .setCycle(number)
                .setCycleTimeMillis(1_000 * number)
                .setLeader(leader)
                .putFigures("leader_cost", 15)
                .putSettings("policy.name", "steady");
        new TreeMap<>(loads)
                .forEach((id, load) ->
                        status.addMembers(MemberStatus.newBuilder().setId(id).setSample(load)));
        return status;
    }
}
