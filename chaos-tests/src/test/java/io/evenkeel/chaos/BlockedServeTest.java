package io.evenkeel.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.chaos.cluster.Waits;
import io.evenkeel.chaos.disk.LogPipe;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.chaos.process.Jvm;
import io.evenkeel.chaos.process.Signal;
import io.evenkeel.cli.demo.LoopbackMembers;
import io.evenkeel.client.KnownLeader;
import io.evenkeel.client.LeaderClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class BlockedServeTest {
    private static final List<String> IDS = List.of("n1", "n2", "n3");

    private final Map<String, Child> nodes = new HashMap<>();

    @Test
    void verboseNodesWhoseStandardErrorIsFullElectStopOnSigtermAndFailOver() throws Exception {
        Path directory = RealCluster.evidenceFor(getClass());
        LoopbackMembers members = new LoopbackMembers(directory);
        String endpoints =
                IDS.stream().map(id -> members.address(id).toString()).collect(Collectors.joining(","));
        try (LogPipe log = new LogPipe(directory.resolve("all.log"));
                LeaderClient client = LeaderClient.builder(endpoints).build()) {
            log.block();
            IDS.forEach(id -> serve(id, members, log));
            KnownLeader first = leaderAfter(0, client);

            node(first).signal(Signal.TERM);
            assertThat(node(first).exit()).succeedsWithin(Waits.PATIENCE).isEqualTo(0);
            KnownLeader second = leaderAfter(first.token(), client);
            serve(first.id(), members, log);
            node(second).close();

            assertThat(leaderAfter(second.token(), client).id()).isNotEqualTo(second.id());
        } finally {
            nodes.values().forEach(Child::close);
        }
    }

    private void serve(String id, LoopbackMembers members, LogPipe log) {
        List<String> arguments = new ArrayList<>(List.of("serve", "--verbose", "--set", "load.source=process"));
        arguments.addAll(members.flags(id, IDS));
        nodes.put(
                id, Child.start(Jvm.command(List.of(), io.evenkeel.cli.Main.class, arguments), log.path(), line -> {}));
    }

    private Child node(KnownLeader leader) {
        return Objects.requireNonNull(nodes.get(leader.id()));
    }

    private static KnownLeader leaderAfter(long token, LeaderClient client) {
        return await().atMost(Waits.PATIENCE)
                .ignoreExceptions()
                .until(() -> client.leader().orElseThrow(), leader -> leader.token() > token);
    }
}
