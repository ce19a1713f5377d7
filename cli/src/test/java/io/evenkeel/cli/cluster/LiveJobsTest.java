package io.evenkeel.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonElement;
import io.evenkeel.LeadershipListener;
import io.evenkeel.cli.Invocation;
import io.evenkeel.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The commands on a cluster with named jobs. */
class LiveJobsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final LeadershipListener IDLE = new LeadershipListener() {};

    private TestCluster cluster;

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void oneJobIsReadWatchedAndMovedAndTheOthersStay() {
        startWith(12);
        String first = cluster.awaitLeader("shard-9").id();
        String next = first.equals("n1") ? "n2" : "n1";
        long defaultToken = cluster.awaitLeader().token();
        Invocation watch = start("watch", "--job", "shard-9");
        await().atMost(PATIENCE).until(() -> watch.out().contains(first + " leads"));

        assertThat(run("leader", "--job", "shard-9").out()).isEqualTo(first + "\n");
        // Its record names only the first ten, in name order.
        assertThat(run("history", "--job", "shard-9").out()).containsPattern("shard-9 +\\S+ +" + first);
        assertThat(run("transfer", next, "--job", "shard-9").out()).startsWith(next + " leads shard-9, token ");
        await().atMost(PATIENCE).until(() -> watch.out().contains(next + " leads"));
        assertThat(watch.stop()).isZero();

        await().atMost(PATIENCE).untilAsserted(() -> {
            assertThat(run("history", "--job", "shard-9", "--limit", 1).out())
                    .containsPattern("shard-9 +" + first + " +" + next + " +operator +completed");
            assertThat(run("jobs", "D-9").out())
                    .containsPattern("shard-9 +" + next + " .* An operator asked " + first)
                    .doesNotContain("shard-1");
        });
        assertThat(run("transfer", next, "--job", "shard-9").err()).contains("already leads");
        assertThat(run("transfer", "--job", "shard-9").out()).contains("taking over from " + next);
        assertThat(run("history", "--job", "default").out()).contains("founded").doesNotContain("shard", "JOBS");
        assertThat(run("status").out()).contains("12 named jobs", "JOBS");
        assertThat(cluster.awaitLeader().token()).isEqualTo(defaultToken);
    }

    @Test
    void unknownAndMalformedNamesAreToldApart() {
        startWith(0);
        for (String command : List.of("leader", "watch", "transfer", "history")) {
            Invocation malformed = run(command, "--job", "a/b");
            assertThat(malformed.code()).as(command).isEqualTo(2);
            assertThat(malformed.err()).hasLineCount(1).contains("'a/b' cannot name a job");
        }
        for (String command : List.of("leader", "transfer", "history")) {
            Invocation unknown = run(command, "--job", "typo");
            assertThat(unknown.code()).as(command).isEqualTo(command.equals("leader") ? 1 : 2);
            assertThat(unknown.err()).hasLineCount(1).containsIgnoringCase("no member offers");
        }
        assertThat(run("jobs", "--leader", "n9").code()).isEqualTo(2);
        assertThat(names("jobs")).containsExactly("default");
    }

    @Test
    void moreJobsThanOneAnswerHoldsAreAllListed() {
        startWith(1_100);
        assertThat(names("jobs")).hasSize(1_101).isSorted().doesNotHaveDuplicates();
        assertThat(names("jobs", "shard-109")).hasSize(11);
    }

    @Test
    void drainEmptiesANodeOrSaysWhatStaysAndRestoreUndoesIt() {
        startWith(12);
        var pinned = cluster.node("n2").listener("pinned", IDLE);
        cluster.awaitLeader("pinned");

        Invocation partly = run("members", "drain", "n2");
        assertThat(partly.code()).isOne();
        assertThat(partly.out())
                .containsPattern("pinned +No other member offers it")
                .hasLineCount(2);
        assertThat(partly.err()).contains("n2 still holds 1 job;");
        assertThat(run("members").out()).containsPattern("n2 .*drained");

        pinned.close();
        assertThat(run("members", "drain", "n2").out()).startsWith("n2 is empty");
        assertThat(names("jobs", "--leader", "n2")).isEmpty();
        assertThat(run("transfer", "n2", "--job", "shard-1").err()).contains("drained");

        assertThat(run("members", "restore", "n2").out()).contains("n2").doesNotContain("drained");
        await().atMost(PATIENCE).until(() -> !names("jobs", "--leader", "n2").isEmpty());
        assertThat(run("members", "drain", "n9").code()).isEqualTo(2);
    }

    @Test
    void aMemberHandsItsJobsOverBeforeItIsRemoved() {
        startWith(3);
        String holder = cluster.awaitLeader("shard-0").id();

        assertThat(run("members", "remove", holder).code()).isZero();

        await().atMost(PATIENCE)
                .until(() -> !cluster.awaitLeader("shard-0").id().equals(holder));
        assertThat(run("history", "--job", "shard-0", "--limit", 1).out()).doesNotContain("failover");
    }

    private void startWith(int shards) {
        cluster = TestCluster.start(3, (id, node) -> {
            node.set("failover-timeout", "2s");
            for (int shard = 0; shard < shards; shard++) {
                node.listener("shard-" + shard, IDLE);
            }
        });
        cluster.awaitLeader();
        await().atMost(PATIENCE)
                .until(() -> names("jobs").size() > shards
                        && names("jobs", "--no-leader").isEmpty());
    }

    private List<String> names(Object... args) {
        Object[] asJson = Stream.concat(Stream.of(args), Stream.of("--json")).toArray();
        return run(asJson).json().getAsJsonArray("jobs").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .map(job -> job.get("name").getAsString())
                .toList();
    }

    private Invocation run(Object... args) {
        return start(args).finished();
    }

    private Invocation start(Object... args) {
        return Invocation.start(Stream.concat(Stream.of(args), Stream.of("--endpoints", cluster.endpoints()))
                .toArray());
    }
}
