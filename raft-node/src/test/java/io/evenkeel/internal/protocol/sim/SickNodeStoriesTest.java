package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.Story.DRAIN;
import static io.evenkeel.internal.protocol.sim.Story.FOR_EVER;
import static io.evenkeel.internal.protocol.sim.Story.SECOND;
import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Entry;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SickNodeStoriesTest {
    @Test
    void raftLeaderThatIsCutOffStopsWriting() {
        Story.tell(story -> {
            story.world.isolate(List.of(story.leader), Story.FOR_EVER);
            story.world.run(2 * LEASE);
            List<Entry> proposed = new ArrayList<>();
            story.world.observers.add(new Observer() {
                @Override
                public void appended(Node node, Entry entry) {
                    if (node.machine == story.leader) {
                        proposed.add(entry);
                    }
                }
            });
            story.world.run(5 * LEASE);
            assertThat(proposed).isEmpty();
        });
    }

    @Test
    void hungApplicationLosesLeadershipAlthoughItLooksIdle() {
        Story.tell(story -> {
            story.leader.load = 0;
            story.leader.stopNanos = FOR_EVER;
            story.leader.veto = "eligibleWhen does not answer";
            story.await("the drain", story.first::isDraining, LEASE / 2);
            assertThat(story.view().ranking()).doesNotContain(story.leader.id);
            Turn next = story.awaitTurn(DRAIN + LEASE * 11 / 10);

            story.leader.veto = "";
            story.keeps(next, 5 * LEASE);
            assertThat(story.view().ranking()).as("its work still runs").doesNotContain(story.leader.id);
        });
    }

    @Test
    void abandonedApplicationKeepsItsLeaseToTheDeadline() {
        Story.tell(story -> {
            long deadline = story.first.validUntil();
            story.first.abandon();
            Turn next = story.awaitTurn(LEASE * 11 / 10);

            assertThat(story.first.validUntil()).isGreaterThanOrEqualTo(deadline);
            assertThat(next.beganNanos).isGreaterThan(story.first.validUntil());
        });
    }

    @Test
    void flappingNodeIsNotChosenUntilAWholeQuietPeriodHasPassed() {
        Story.tell(story -> {
            Machine flapping = story.best();
            story.followers.subList(1, 4).forEach(follower -> follower.load = 100);
            flapping.veto = "sick";
            story.world.run(SECOND);
            story.leader.load = 100;
            for (int relapse = 0; relapse < 8; relapse++) {
                flapping.veto = "";
                story.keeps(story.first, 3 * SECOND);
                flapping.veto = "sick";
                story.keeps(story.first, SECOND);
            }
            flapping.veto = "";
            story.keeps(story.first, 4 * SECOND);

            assertThat(story.awaitTurn(15 * SECOND).node.machine).isSameAs(flapping);
        });
    }

    @Test
    void clusterWithNoLoadFiguresHasALeaderAndFailsOver() {
        Story.tellWithoutLoads(story -> {
            story.keeps(story.first, 10 * LEASE);
            assertThat(story.view().status().getReason()).isEqualTo("leader_load_unknown");
            story.kill(story.leader);

            story.keeps(story.awaitTurn(LEASE * 11 / 10), 10 * LEASE);
        });
    }

    @Test
    void withNobodyEligibleNobodyLeadsAndTheFirstToRecoverIsElectedAtOnce() {
        Story.tell(story -> {
            story.world.machines.forEach(machine -> machine.veto = "no database");
            story.world.run(3 * LEASE);
            int entries = story.world.log.last();
            story.world.run(10 * LEASE);
            assertThat(story.world.leader()).isNull();
            assertThat(story.view().status().getReason()).isEqualTo("no_eligible_node");
            assertThat(story.world.log.last() - entries).as("only cycles").isLessThanOrEqualTo(21);

            story.followers.get(2).veto = "";
            assertThat(story.awaitTurn(LEASE / 3).node.machine).isSameAs(story.followers.get(2));
        });
    }

    @Test
    void failedWorkResignsAndItsNodeIsPassedOver() {
        Story.tell(story -> {
            story.leader.load = 0;
            story.first.fail();
            Turn next = story.awaitTurn(LEASE / 10);
            story.world.run(2 * LEASE);
            assertThat(story.lastMove().getReason()).isEqualTo("work_failed");

            story.kill(next.node.machine);
            assertThat(story.awaitTurn(LEASE * 11 / 10).node.machine).isNotSameAs(story.leader);
        });
    }

    @Test
    void workThatKeepsFailingWaitsLongerEachTimeEvenAsTheOnlyCandidate() {
        Story.tell(story -> {
            story.followers.forEach(follower -> follower.veto = "no licence");
            story.world.run(LEASE);
            story.leader.workFails = true;
            story.first.fail();

            Turn last = story.first;
            for (long restNanos = LEASE / 2; restNanos <= 16 * LEASE; restNanos *= 2) {
                Turn next = story.awaitTurn(restNanos + LEASE / 2);
                assertThat(next.beganNanos - last.validUntil()).isGreaterThan(restNanos * 98 / 100);
                last = next;
            }
        });
    }
}
