package io.evenkeel.internal.http;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.Leader;
import io.evenkeel.client.internal.Address;
import io.evenkeel.internal.http.Wire.Reply;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.net.InetSocketAddress;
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
