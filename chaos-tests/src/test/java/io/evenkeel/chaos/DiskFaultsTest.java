package io.evenkeel.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.chaos.cluster.Waits;
import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Kind;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** What happens when disks or loggers misbehave. The {@code disks} benchmark says how quickly. */
@EnabledIf(value = "io.evenkeel.chaos.disk.FaultyDisk#isAvailable", disabledReason = "needs Linux and cc")
class DiskFaultsTest extends RealCluster {
    DiskFaultsTest() {
        super(3);
    }

    @AfterEach
    void mend() {
        for (String id : cluster.members()) {
            cluster.disk(id).mend();
            cluster.log(id).unblock();
            cluster.process(id).setLoad(cluster.usualLoad(id));
        }
    }

    @Test
    void leaderStaysWhileEveryDiskStalls() throws Exception {
        Event write = waits.calm();

        cluster.members().forEach(id -> cluster.disk(id).stall());
        long since = System.nanoTime();
        cluster.stir(write.source());
        Event stuck =
                waits.event("a node to miss its disk", since, event -> event.is(Kind.HEALTH) && event.token() == 0);
        Event later = waits.event(
                "a write, three leases on",
                stuck.nanos() + 3 * cluster.lease().toNanos(),
                event -> event.is(Kind.ACCEPTED));
        String raftLeader = statusOf(write.source()).getRaftLeader();
        mend();

        assertThat(raftLeader).isNotEmpty();

        assertThat(later.token()).isEqualTo(write.token());
        assertThat(waits.calm().token()).isEqualTo(write.token());
    }

    @Test
    void leaderWhoseDiskStallsDrainsAndSaysWhy() throws Exception {
        Event write = waits.calm();

        cluster.disk(write.source()).stall();
        cluster.stir(write.source());

        assertHandsOver(write, "check its disk");
    }

    @Test
    void leaderWhoseDiskIsFullDrainsAndSaysWhy() throws Exception {
        Event write = waits.calm();
        String leader = write.source();

        cluster.journal().add(Event.now(leader, Kind.DISMISSED, 0, 0, ""));
        cluster.disk(leader).fill();
        cluster.stir(leader);

        try {
            assertHandsOver(write, "No space left on device");
        } finally {
            cluster.kill(List.of(leader));
            cluster.disk(leader).mend();
            cluster.start(List.of(leader));
        }
    }

    @Test
    void slowDisksMoveNothingAndAllowAFailover() throws Exception {
        Event write = waits.calm();

        cluster.members().forEach(id -> cluster.disk(id).slow(Duration.ofMillis(500)));
        long since = System.nanoTime();
        cluster.stir(write.source());
        waits.event("a slow commit", since, event -> event.is(Kind.CYCLE));
        Event before = waits.calm();
        cluster.kill(List.of(write.source()));

        try {
            assertThat(before.token()).isEqualTo(write.token());
            assertThat(waits.successorTo(before).token()).isEqualTo(write.token() + 1);
        } finally {
            mend();
            cluster.start(List.of(write.source()));
        }
    }

    @Test
    void blockedLoggersHoldUpNeitherAHandoverNorAShutdown() throws Exception {
        Event first = waits.calm();
        for (String id : cluster.members()) {
            cluster.log(id).block();
        }

        cluster.admin(first.source(), Waits.PATIENCE).transfer("");
        Event second = waits.successorTo(first);
        cluster.terminate(second.source());
        Event third = waits.successorTo(second);
        cluster.start(List.of(second.source()));

        assertThat(waits.calm().token()).isEqualTo(third.token()).isEqualTo(first.token() + 2);
    }

    private void assertHandsOver(Event write, String why) throws InterruptedException {
        Event next = waits.successorTo(write);

        assertThat(cluster.journal().last(event -> event.is(Kind.DRAINING, write.source())))
                .hasValueSatisfying(drain -> assertThat(drain.token()).isEqualTo(write.token()));
        assertThat(cluster.admin(next.source(), Waits.PATIENCE).explanationOf(next.token()))
                .contains(why);
    }
}
