package io.evenkeel.internal.http;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.Leader;
import io.evenkeel.LeadershipListener;
import io.evenkeel.client.internal.Address;
import io.evenkeel.internal.http.Wire.Reply;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ClusterOverHttpTest {
    @AutoClose
    private final TestCluster cluster = TestCluster.start(3, (id, node) -> node.set("http.bind", "127.0.0.1"));

    @Test
    void probesMetricsAndHistoryFollowAFailover() {
        Leader first = cluster.awaitLeader();
        await().untilAsserted(() -> assertThat(codes("/leader"))
                .allSatisfy((id, code) -> assertThat(code).isEqualTo(id.equals(first.id()) ? 200 : 503)));
        await().until(() -> get(first.id(), "/recent").body().contains("\"leader\":\"" + first.id()));

        cluster.cutOff(first.id());
        String second = cluster.awaitLeaderAfter(first).id();

        await().atMost(30, SECONDS).untilAsserted(() -> {
            assertThat(codes("/leader")).containsEntry(second, 200).containsEntry(first.id(), 503);
            assertThat(codes("/health")).containsEntry(second, 200).containsEntry(first.id(), 503);
            assertThat(get(second, "/history?limit=1").body()).contains("\"reason\":\"failover\"");
            assertThat(get(second, "/metrics").body())
                    .contains("evenkeel_is_leader 1.0", "evenkeel_member_sample{member=\"" + second + "\"} 10.0")
                    .containsPattern("evenkeel_moves_total\\{outcome=\"completed\",reason=\"failover\"} [1-9]")
                    .containsPattern("evenkeel_commit_latency_seconds_count [1-9]")
                    .containsPattern("evenkeel_gap_seconds_count [1-9]");
        });
    }

    @Test
    void aNamedJobIsProbedListedAndCounted() throws IOException {
        cluster.node("n2").listener("relay", new LeadershipListener() {});
        cluster.node("n3").listener("report", new LeadershipListener() {});
        long token = cluster.awaitLeader("relay").token();

        await().atMost(30, SECONDS).untilAsserted(() -> {
            assertThat(codes("/leader/relay")).isEqualTo(Map.of("n1", 503, "n2", 200, "n3", 503));
            assertThat(codes("/leader/default")).isEqualTo(codes("/leader")).containsValue(200);
            assertThat(get("n1", "/leader/relay").body()).isEqualTo("{\"leader\":\"n2\",\"token\":" + token + "}");
            assertThat(get("n1", "/jobs").body())
                    .startsWith("{\"jobs\":[{\"name\":\"default\"")
                    .contains("{\"name\":\"relay\",\"leader\":\"n2\",\"token\":" + token, "\"matches\":3");
            assertThat(get("n1", "/jobs?search=RE&leader=n3").body()).contains("report", "\"matches\":1");
        });
        assertThat(codes("/leader/typo").values()).containsOnly(503);
        assertThat(get("n1", "/leader/typo").body()).contains("No member offers");
        for (String malformed : List.of("/leader/", "/leader/a%20b", "/leader/a/b", "/jobs?sort=size")) {
            assertThat(get("n1", malformed).code()).as(malformed).isEqualTo(400);
        }

        cluster.cutOff("n2");

        await().atMost(30, SECONDS).untilAsserted(() -> {
            assertThat(codes("/leader/relay").values()).containsOnly(503);
            assertThat(get("n2", "/jobs?search=relay").body()).contains("\"leader\":null", "no_majority");
            assertThat(get("n1", "/jobs?leader=").body()).contains("relay", "\"matches\":1");
            assertThat(get("n1", "/metrics").body())
                    .contains("evenkeel_jobs 2.0", "evenkeel_job_vacant{name=\"relay\"} 1.0")
                    .contains("evenkeel_member_jobs{member=\"n3\"} 1.0")
                    .contains("evenkeel_job_moves_total{outcome=\"completed\",reason=\"offered\"} 2.0")
                    .doesNotContain("evenkeel_moves_total{outcome=\"completed\",reason=\"offered\"}");
        });
    }

    private Map<String, Integer> codes(String path) throws IOException {
        Map<String, Integer> codes = new TreeMap<>();
        for (String id : cluster.ids()) {
            codes.put(id, get(id, path).code());
        }
        return codes;
    }

    private Reply get(String id, String path) throws IOException {
        Address http = Address.parse(cluster.endpoint(id)).http();
        try (Wire wire = new Wire(new InetSocketAddress(http.host(), http.port()))) {
            return wire.send("GET " + path + " HTTP/1.1\r\n\r\n").reply();
        }
    }
}
