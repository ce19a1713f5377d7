package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.Story.DRAIN;
import static io.evenkeel.internal.protocol.sim.Story.FOR_EVER;
import static io.evenkeel.internal.protocol.sim.Story.SECOND;
import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Entry;
import io.evenkeel.state.ClusterView;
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
                public void proposed(Node node, Entry entry) {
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
    void leaderWhoseDiskStallsLapsesStepsDownAndSaysWhy() {
        Story.tell(story -> {
            story.leader.diskStalledUntil = FOR_EVER;
            Shift next = story.awaitTurn(2 * LEASE);

            assertThat(story.first.ending()).isNotNull();
            story.keeps(next, 10 * LEASE);
            assertThat(story.raftLeader()).isSameAs(next.node.machine);
            assertThat(story.view()
                            .member(story.leader.id)
                            .orElseThrow()
                            .profile()
                            .getReluctant())
                    .contains("check its disk");
        });
    }

    @Test
    void leaderWhoseCommitsTakeOverHalfALeaseIsLeftBehindOnceWithNoFlapping() {
        for (long percent : new long[] {52, 65, 90, 150}) {
            Story.tell(story -> {
                story.leader.writeNanos = LEASE * percent / 100;
                Shift next = story.awaitTurn(3 * LEASE);

                assertThat(next.node.machine).isNotSameAs(story.leader);
                story.keeps(next, 50 * LEASE);
                assertThat(story.raftLeader()).isSameAs(next.node.machine);
            });
        }
    }

    @Test
    void leaderThatWasSlowWhenNoOtherCouldLeadIsNotMovedLongAfter() {
        Story.tell(story -> {
            story.followers.forEach(follower -> follower.veto = "starting");
            story.leader.writeNanos = LEASE * 52 / 100;
            story.await("the Raft leader's retreat", () -> story.raftLeader() != story.leader, 3 * LEASE);
            story.leader.writeNanos = LEASE / 1_000;
            story.world.run(10 * LEASE);
            Shift recovered = story.world.leader();

            story.followers.forEach(follower -> follower.veto = "");
            story.keeps(recovered, 30 * LEASE);
        });
    }

    @Test
    void grantThatWasSlowToCommitIsRenewedInTime() {
        Story.tell(story -> {
            story.kill(story.leader);
            story.await("a nominee", () -> !story.view().grant().getNominee().isEmpty(), LEASE);
            story.followers.subList(1, 4).forEach(follower -> follower.veto = "busy");
            story.world.run(LEASE / 20);
            // As Raft leader it would rightly take the delay for its own slow disk.
            story.world.raft.term().transferTo(story.followers.get(1).id);
            story.world.observers.add(new Observer() {
                @Override
                public void committed(Logged logged, ClusterView before) {
                    if (logged.view.grant().getToken() > before.grant().getToken()) {
                        story.best().applyStalledUntil = story.world.now() + LEASE * 4 / 5;
                    }
                }
            });

            story.keeps(story.awaitTurn(2 * LEASE), 5 * LEASE);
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
            Shift next = story.awaitTurn(DRAIN + LEASE * 11 / 10);

            story.leader.veto = "";
            story.keeps(next, 5 * LEASE);
            assertThat(story.view().ranking()).as("its work still runs").doesNotContain(story.leader.id);
        });
    }

    @Test
    void abandonedApplicationKeepsItsLeaseToTheDeadlineAndIsNeverReleased() {
        Story.tell(story -> {
            long deadline = story.first.validUntil();
            story.first.abandon();
            Shift next = story.awaitTurn(LEASE * 11 / 10);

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
            Shift next = story.awaitTurn(LEASE / 10);
            assertThat(story.lastMove().getReason()).isEqualTo("work_failed");

            story.world.run(2 * LEASE);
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

            Shift last = story.first;
            for (long restNanos = LEASE / 2; restNanos <= 16 * LEASE; restNanos *= 2) {
                Shift next = story.awaitTurn(restNanos + LEASE / 2);
                assertThat(next.beganNanos - last.validUntil()).isGreaterThan(restNanos * 98 / 100);
                last = next;
            }
        });
    }
}
