package io.evenkeel.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.protobuf.TextFormat;
import io.evenkeel.cli.Invocation;
import io.evenkeel.proto.v1.ClusterStatus;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MembersCommandTest {
    private FakeAdmin node;

    @BeforeEach
    void start() throws Exception {
        node = new FakeAdmin("n1");
        node.status = TextFormat.parse("""
                node: "n1" leader: "n1" failures_tolerated: 0
                members { id: "n1" role: "leader" }
                members { id: "n2" role: "demoted" absence: "leaving" why: "shutting down" }
                members { id: "n3" role: "follower" absence: "silent" }
                joining { id: "n4" address: "d:7400" }
                joining { id: "n5" address: "e:7400" why: "n1 cannot reach it" }
                """, ClusterStatus.class);
    }

    @AfterEach
    void stop() throws InterruptedException {
        node.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"members", "status"})
    void showsWhoIsJoiningLeavingOrSilent(String command) {
        assertThat(linesOf(command))
                .anyMatch(line -> line.matches("n2 .* leaving; shutting down"))
                .anyMatch(line -> line.matches("n3 .* silent"))
                .containsSequence(
                        "Joining      n4 at d:7400",
                        "Joining      n5 at e:7400 waits: n1 cannot reach it",
                        "Majority     lost if one more member fails");
    }

    @Test
    void countsTheFailuresToSpareOnlyIfTheNodeKnowsThem() {
        node.status = node.status.toBuilder().setFailuresTolerated(2).build();
        assertThat(linesOf("members")).contains("Majority     survives 2 more failures");

        node.status = node.status.toBuilder().clearFailuresTolerated().build();
        assertThat(linesOf("members")).noneMatch(line -> line.startsWith("Majority"));
        assertThat(json().get("failures_tolerated").isJsonNull()).isTrue();
    }

    @Test
    void jsonHasTheSameFacts() {
        JsonObject json = json();
        assertThat(json.get("failures_tolerated").getAsInt()).isZero();
        assertThat(json.get("members").toString()).contains("\"absence\":\"leaving\"", "\"absence\":\"silent\"");
        assertThat(json.get("joining").toString()).contains("\"id\":\"n4\"", "\"why\":\"n1 cannot reach it\"");
    }

    private List<String> linesOf(String command) {
        return Invocation.run(command, "--endpoints", node.address())
                .out()
                .lines()
                .toList();
    }

    private JsonObject json() {
        return Invocation.run("members", "--json", "--endpoints", node.address())
                .json();
    }
}
