package io.evenkeel.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.chaos.cluster.Waits;
import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Kind;
import io.evenkeel.chaos.process.Signal;
import io.evenkeel.chaos.workload.NodeProcess;
import io.evenkeel.proto.v1.MemberStatus;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailoverTest extends RealCluster {
    FailoverTest() {
        super(5);
    }

    @Test
    void killedLeaderIsSucceededByTheLeastLoadedNode() throws Exception {
        String best = leastLoadedCandidate();
        Event write = waits.calm();

        cluster.kill(List.of(write.source()));
        Event successor = waits.successorTo(write);
        cluster.start(List.of(write.source()));

        assertThat(successor.source()).isEqualTo(best);
        assertThat(successor.token()).isEqualTo(write.token() + 1);
    }

    @Test
    void frozenLeaderIsSucceededByTheLeastLoadedNodeWakesInvalidAndHasItsLateWriteRefused() throws Exception {
        String best = leastLoadedCandidate();
        Event write = waits.calm();
        String leader = write.source();
        NodeProcess process = cluster.process(leader);
        process.stall(cluster.lease().dividedBy(2));
        waits.event("the job to stall", write.nanos(), event -> event.is(Kind.STALLED, leader));

        process.signal(Signal.STOP);
        Event successor = waits.successorTo(write);
        process.signal(Signal.CONT);

        Event woke = waits.event("the job to wake", write.nanos(), event -> event.is(Kind.WOKE, leader));
        Event lateWrite = waits.event(
                "the late write", woke.nanos(), event -> event.is(Kind.REFUSED) || event.is(Kind.ACCEPTED, leader));
        assertThat(successor.source()).isEqualTo(best);
        assertThat(woke.text()).as("the first isValid()").isEqualTo("false");
        assertThat(lateWrite.kind()).isEqualTo(Kind.REFUSED);
        assertThat(lateWrite.token()).isEqualTo(write.token());
    }

    @Test
    void leaderPausedForSixTenthsOfASecondKeepsItsLease() throws Exception {
        Event write = waits.calm();

        for (int pause = 0; pause < 2; pause++) {
            cluster.process(write.source()).signal(Signal.STOP);
            Thread.sleep(600);
            cluster.process(write.source()).signal(Signal.CONT);

            assertThat(waits.calm().token()).isEqualTo(write.token());
        }
    }

    /** Waits for a real choice. A node that lost its lease in an earlier test is backed off, and rightly passed over. */
    private String leastLoadedCandidate() throws InterruptedException {
        String leader = waits.calm().source();
        List<MemberStatus> members = await().atMost(Waits.PATIENCE)
                .pollInterval(Duration.ofMillis(250))
                .until(
                        () -> statusOf(leader).getMembersList(),
                        all -> all.stream().allMatch(FailoverTest::isSettled));
        List<String> candidates = members.stream()
                .filter(member -> !member.hasWhy())
                .map(MemberStatus::getId)
                .filter(id -> !id.equals(leader))
                .toList();
        assertThat(candidates).hasSizeGreaterThanOrEqualTo(3);
        return candidates.stream()
                .min(Comparator.comparingDouble(cluster::usualLoad))
                .orElseThrow();
    }

    private static boolean isSettled(MemberStatus member) {
        return member.hasWhy() ? member.getWhy().startsWith("backed off") : member.hasAverage();
    }
}
