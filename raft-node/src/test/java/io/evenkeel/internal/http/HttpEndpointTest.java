package io.evenkeel.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.internal.http.Wire.Reply;
import io.evenkeel.internal.metrics.Statuses;
import io.evenkeel.proto.v1.History;
import io.evenkeel.proto.v1.HistoryRecord;
import java.io.IOException;
import java.net.BindException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpEndpointTest {
    @AutoClose
    private final FakeNode node;

    HttpEndpointTest() throws IOException {
        node = new FakeNode();
    }

    @Test
    void leaderAnswers200OnlyWhileItsLeaseHolds() throws IOException {
        Reply leading = Wire.get(node, "/leader");
        assertThat(leading.code()).isEqualTo(200);
        assertThat(leading.body()).isEqualTo("{\"leader\":\"n1\",\"token\":1798672000017}");
        assertThat(leading.headers()).containsEntry("cache-control", "no-store");

        node.status = Statuses.leading().setLeaseRemainingMillis(0)::build;

        Reply lapsed = Wire.get(node, "/leader");
        assertThat(lapsed.code()).isEqualTo(503);
        assertThat(lapsed.body()).isEqualTo("{\"leader\":null,\"token\":1798672000017}");
    }

    @Test
    void followerAnswers503AndNamesTheLeader() throws IOException {
        node.cycle(Statuses.leading().setNode("n2").setLeaseRemainingMillis(0));

        Reply reply = Wire.get(node, "/leader");

        assertThat(reply.code()).isEqualTo(503);
        assertThat(reply.body()).contains("\"leader\":\"n1\"");
    }

    @Test
    void haproxysDefaultCheckTellsTheLeaderFromTheRest() throws IOException {
        String check = "OPTIONS /leader HTTP/1.0\r\n\r\n";
        assertThat(Wire.exchange(node, check).code()).isEqualTo(200);

        node.cycle(Statuses.unfounded());

        assertThat(Wire.exchange(node, check).code()).isEqualTo(503);
    }

    @Test
    void headHasTheHeadersAndNoBody() throws IOException {
        try (Wire wire = new Wire(node)) {
            assertThat(wire.send("HEAD /leader HTTP/1.0\r\n\r\n").rest())
                    .startsWith("HTTP/1.1 200")
                    .contains("content-length: 38")
                    .endsWith("\r\n\r\n");
        }
    }

    @Test
    void everyAnswerIsDated() throws IOException {
        for (String request : List.of("GET /leader", "GET /nothing", "POST /")) {
            String date =
                    Wire.exchange(node, request + " HTTP/1.1\r\n\r\n").headers().get("date");

            assertThat(date).matches("[A-Z][a-z]{2}, \\d\\d [A-Z][a-z]{2} \\d{4} [\\d:]{8} GMT");
            assertThat(Instant.from(DateTimeFormatter.RFC_1123_DATE_TIME.parse(date)))
                    .isBetween(Instant.now().minusSeconds(60), Instant.now());
        }
    }

    @Test
    void healthGivesTheCause() throws IOException {
        assertThat(Wire.get(node, "/health").code()).isEqualTo(200);

        node.cycle(Statuses.unfounded());

        Reply reply = Wire.get(node, "/health");
        assertThat(reply.code()).isEqualTo(503);
        assertThat(reply.body()).contains("waiting for n2 and n3");
    }

    @Test
    void statusAndHistoryAreTheMessagesAsJson() throws IOException {
        HistoryRecord newest = HistoryRecord.newBuilder().setNumber(2).build();
        node.history = History.newBuilder()
                .addRecords(HistoryRecord.newBuilder().setNumber(1))
                .addRecords(newest)
                .build();

        assertThat(Wire.get(node, "/status").body()).isEqualTo(Json.of(node.status.get()));
        assertThat(Wire.get(node, "/history").body()).isEqualTo(Json.of(node.history));
        assertThat(Wire.get(node, "/history?limit=99999999999").body()).isEqualTo(Json.of(node.history));
        assertThat(Wire.get(node, "/history?limit=1").body()).isEqualTo("{\"records\":[" + Json.of(newest) + "]}");
    }

    @Test
    void recentGivesTheSamplesAfterATime() throws IOException {
        node.cycle(Statuses.leading().setCycleTimeMillis(1_000));
        node.cycle(Statuses.leading().setCycleTimeMillis(2_000));

        assertThat(Wire.get(node, "/recent?after=1000").body()).isEqualTo("""
                {"points":[{"time_millis":2000,"cycle_millis":1000,"leader":"n1","samples":{"n1":71.0,"n2":31.0,"n3":null}}]}""");
    }

    @Test
    void metricsAreTypedForPrometheus() throws IOException {
        Reply reply = Wire.get(node, "/metrics");

        assertThat(reply.headers().get("content-type")).startsWith("text/plain; version=0.0.4");
        assertThat(reply.body()).contains("evenkeel_is_leader 1.0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET /leader?from=probe            | 200 | token
            GET http://localhost/leader       | 200 | token
            GET /leaders                      | 404 | try /
            GET /assets/../../Json.class      | 404 | try /
            GET /history?limit=-1             | 400 | limit must be a whole number
            GET /%zz                          | 400 | not a valid URI
            POST /leader                      | 405 | read-only
            DELETE /status                    | 405 | read-only
            """)
    void requestGetsItsCodeAndACause(String request, int code, String text) throws IOException {
        Reply reply = Wire.exchange(node, request + " HTTP/1.1\r\n\r\n");

        assertThat(reply.code()).isEqualTo(code);
        assertThat(reply.body()).contains(text);
    }

    @Test
    void requestsOnOneConnectionAreAnsweredInOrderEvenIfTheyArriveInPieces() throws IOException {
        try (Wire wire = new Wire(node)) {
            wire.send("GET /status HTTP/1.1\r\n\r\nGET /health HTTP/1.1\r\n\r\nGET /lea");
            assertThat(wire.reply().body()).startsWith("{\"node\"");
            assertThat(wire.reply().body()).startsWith("{\"healthy\"");

            wire.send("der HTTP/1.1\r\nCookie: " + "c".repeat(8_000) + "\r\n\r\n");
            assertThat(wire.reply().body()).startsWith("{\"leader\"");
        }
    }

    @Test
    void statusThatThrowsIsA500AndThePortLivesOn() throws IOException {
        node.status = () -> {
            throw new IllegalStateException("not ready");
        };
        assertThat(Wire.get(node, "/leader").code()).isEqualTo(500);

        node.cycle(Statuses.leading());
        assertThat(Wire.get(node, "/leader").code()).isEqualTo(200);
    }

    @Test
    void busyPortIsRefusedAndLeavesNoThread() {
        assertThatThrownBy(() -> new FakeNode(HttpLimits.DEFAULT, node.address().getPort()))
                .isInstanceOf(BindException.class);

        assertThat(httpThreads()).hasSize(1);
    }

    @RepeatedTest(50) // Closing races with the end of the last answer.
    void closeEndsTheConnectionsAndTheThreadAndFreesThePort() throws IOException {
        int port = node.address().getPort();
        try (Wire open = new Wire(node)) {
            open.send("GET /health HTTP/1.1\r\n\r\n").reply();

            node.close();

            assertThat(httpThreads()).isEmpty();
            assertThat(open.rest()).isEmpty();
        }
        try (FakeNode again = new FakeNode(HttpLimits.DEFAULT, port)) {
            assertThat(Wire.get(again, "/health").code()).isEqualTo(200);
        }
    }

    private static List<Thread> httpThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("evenkeel-fake-http"))
                .toList();
    }
}
