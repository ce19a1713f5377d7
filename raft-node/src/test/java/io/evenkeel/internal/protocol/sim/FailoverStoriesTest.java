package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.Story.FOR_EVER;
import static io.evenkeel.internal.protocol.sim.Story.SECOND;
import static io.evenkeel.internal.protocol.sim.World.LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.MemberStatus;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FailoverStoriesTest {
    private static final long ABOUT_A_LEASE = LEASE * 11 / 10;

    @Test
    void frozenLeaderIsInvalidOnWakingBeforeItsCoreHasRun() {
        Story.tell(story -> {
            // Set before the freeze, so that it is the first thing to happen on waking.
            story.world.agenda.after(40 * LEASE, () -> {});
            story.leader.node.freeze(40 * LEASE);
            Turn next = story.awaitTurn(ABOUT_A_LEASE);
            story.await("the thaw", () -> !story.leader.node.isFrozen(), 40 * LEASE);

            assertThat(story.first.ending()).isNull();
            assertThat(story.first.askIsValid()).isFalse();
            assertThat(next.token).isEqualTo(story.first.token + 1);
            story.keeps(next, 5 * LEASE);
            assertThat(story.first.ending()).isEqualTo(Ending.LAPSED);
        });
    }

    @Test
    void pauseUnderAThirdOfALeaseKeepsItAtEveryPhaseOfTheExtension() {
        long pauseNanos = LEASE / 3 - 1;
        Story.tell(story -> {
            for (int phase = 0; phase < 20; phase++) {
                long deadline = story.first.validUntil();
                story.await("an extension", () -> story.first.validUntil() > deadline, LEASE);
                story.world.run(LEASE / 4 * phase / 19);
                story.leader.node.freeze(pauseNanos);
                story.keeps(story.first, 3 * LEASE);
            }
            for (Node.Point point : Node.Point.values()) {
                story.leader.node.pauseAt(point, pauseNanos, true);
                story.keeps(story.first, 3 * LEASE);
            }
        });
    }

    @Test
    void failoverGoesToTheBestNodeInOneChange() {
        Story.tell(story -> {
            story.kill(story.leader);
            Turn next = story.awaitTurn(ABOUT_A_LEASE);

            assertThat(next.node.machine).isSameAs(story.best());
            story.keeps(next, 10 * LEASE);
            assertThat(story.view().history())
                    .extracting(HistoryRecord::getReason)
                    .containsExactly("founded", "failover");
            assertThat(story.raftLeader()).isSameAs(story.best());
        });
    }

    @Test
    void holderOfAShortLeaseIsKeptFromRaftLeadershipSoItsDeathNeedsNoElection() {
        Story.tell(story -> {
            for (Machine machine : story.world.machines) {
                machine.timing = Story.timing(LEASE / 10);
                story.kill(machine);
                story.world.start(machine);
            }
            story.awaitTurn(2 * LEASE);
            for (int move = 0; move < 3; move++) {
                story.world.run(LEASE);
                Machine raftLeader = story.raftLeader();
                assertThat(story.world.leader().node.machine).isNotSameAs(raftLeader);
                story.world.operator.transfer(raftLeader);
                assertThat(story.awaitTurn(LEASE).node.machine).isSameAs(raftLeader);
            }
            story.world.run(LEASE);
            Term term = story.world.raft.term();
            story.raftLeader().node.freeze(LEASE / 60);
            story.keeps(story.world.leader(), LEASE);
            story.kill(story.world.leader().node.machine);
            story.awaitTurn(LEASE / 8);
            assertThat(story.world.raft.term()).isSameAs(term);
        });
    }

    @Test
    void successorsLeaseIsRunningByTheTimeThatItIsGrantedTheJob() {
        Story.tell(story -> {
            story.leader.node.freeze(FOR_EVER);

            story.await("the grant", () -> story.view().defaultJob().getToken() > story.first.token, ABOUT_A_LEASE);

            assertThat(story.session().getSerial()).isPositive();
        });
    }

    @Test
    void standbyThatCannotSeeItsGrantForAStalledDiskLetsItsSessionExpire() {
        Story.tell(story -> {
            story.kill(story.leader);
            story.await(
                    "a renewed standby",
                    () -> story.view().sessions().stream()
                            .anyMatch(session -> session.getNode().equals(story.best().id) && session.getSerial() > 0),
                    LEASE);
            story.best().applyStalledUntil = FOR_EVER;
            story.awaitTurn(story.leader.timing.stallNanos() + 3 * LEASE);
        });
    }

    @Test
    void holderThatWasOnlyPausingKeepsItsJobAndTheStandbysEndWithTheRound() {
        Story.tell(story -> {
            long deadline = story.first.validUntil();
            story.await("an extension", () -> story.first.validUntil() > deadline, LEASE);
            story.leader.node.freeze(LEASE * 4 / 5);

            story.keeps(story.first, 2 * Story.ROUND);

            assertThat(story.view().sessions()).containsExactly(story.session());
            assertThat(story.view().history()).hasSize(1);
        });
    }

    @Test
    void nodesThatAllRestartWaitTheOldLeaseOutWhileTheyElect() {
        Story.tell(story -> {
            List<Machine> all = List.copyOf(story.world.machines);
            all.forEach(story::kill);
            all.forEach(machine -> machine.diskStalledUntil = story.world.now() + LEASE / 2);
            all.forEach(story.world::start);

            story.awaitTurn(LEASE * 5 / 4);
        });
    }

    @Test
    void failoverIsNoSlowerWithAThirtySecondWindowThanWithAOneSecondWindow() {
        for (long seed = 0; seed < 12; seed++) {
            assertThat(failoverNanos(seed, "30")).isLessThanOrEqualTo(failoverNanos(seed, "1"));
        }
    }

    private static long failoverNanos(long seed, String window) {
        long[] nanos = new long[1];
        Story.tell(seed, Map.of("policy.window", window), story -> {
            long killedNanos = story.world.now();
            story.kill(story.leader);
            Turn next = story.awaitTurn(ABOUT_A_LEASE);
            assertThat(next.node.machine).isSameAs(story.best());
            nanos[0] = next.beganNanos - killedNanos;
        });
        return nanos[0];
    }

    @Test
    void successorThatDiesWithTheLeaderIsPassedOver() {
        Story.tell(story -> {
            story.kill(story.leader);
            story.best().node.freeze(FOR_EVER);

            assertThat(story.awaitTurn(LEASE * 3 / 2).node.machine).isSameAs(story.followers.get(1));
        });
    }

    @Test
    void successorThatDiesBeforeItsFirstRenewalIsReplacedWithoutWitnesses() {
        Story.tell(story -> {
            story.kill(story.leader);
            story.await("the grant", () -> story.view().defaultJob().getToken() > story.first.token, ABOUT_A_LEASE);
            story.kill(story.best());

            assertThat(story.awaitTurn(2 * LEASE).node.machine).isSameAs(story.followers.get(1));
        });
    }

    @Test
    void sessionWhoseWitnessesAreMostlyGoneExpiresAtItsHorizon() {
        Story.tell(story -> {
            story.kill(story.leader);
            story.followers.subList(1, 4).forEach(follower -> follower.answersRequests = false);

            Turn next = story.awaitTurn(story.leader.timing.horizonNanos() + LEASE * 2);
            assertThat(next.beganNanos - story.first.validUntil()).isGreaterThan(Story.ROUND);
        });
    }

    @Test
    void failureIgnoresCooldownOperatorHoldAndAdviseMode() {
        Story.tell(Map.of("policy.steady.cooldown-cycles", "1000"), story -> {
            story.leader.load = 100;
            Turn second = story.awaitTurn(20 * SECOND);
            story.leader.load = 20;
            story.kill(second.node.machine);
            story.awaitTurn(ABOUT_A_LEASE);

            story.world.run(LEASE);
            story.world.operator.transfer(story.followers.get(3));
            Turn chosen = story.awaitTurn(LEASE);
            story.world.operator.adviseOnly();
            story.world.run(LEASE);
            assertThat(story.view().status().getMode()).isEqualTo("advise");
            assertThat(story.view().status().getReason()).isEqualTo("operator_hold");
            story.kill(chosen.node.machine);
            story.awaitTurn(ABOUT_A_LEASE);
        });
    }

    @Test
    void leaderThatReachesOnlyAMinorityLapsesAndTheMajorityMovesOn() {
        Story.tell(story -> {
            story.world.isolate(List.of(story.leader, story.best()), 10 * LEASE);
            Turn next = story.awaitTurn(LEASE * 3 / 2);

            assertThat(next.node.machine).isSameAs(story.followers.get(1));
            story.keeps(next, 20 * LEASE);
        });
    }

    @Test
    void leaderThatCanSendButNotHearIsReplacedOnce() {
        Story.tell(story -> {
            story.followers.forEach(follower -> story.world.cut(follower, story.leader, 10 * LEASE));

            story.keeps(story.awaitTurn(3 * LEASE), 20 * LEASE);
        });
    }

    @Test
    void followerCutOffFromTheLeaderAloneDisturbsNothing() {
        Story.tell(story -> {
            story.world.cut(story.leader, story.best(), 10 * LEASE);
            story.world.cut(story.best(), story.leader, 10 * LEASE);

            story.keeps(story.first, 20 * LEASE);
        });
    }

    @Test
    void nodesAllKilledAtOnceWaitOutTheOldLeaseAndGoOnWithTheNextToken() {
        Story.tell(story -> {
            story.world.machines.forEach(story::kill);
            story.world.machines.forEach(story.world::start);
            Turn next = story.awaitTurn(2 * LEASE);

            assertThat(next.token).isEqualTo(story.first.token + 1);
            assertThat(next.beganNanos).isGreaterThan(story.first.validUntil());
        });
    }

    @Test
    void restartedLeaderDoesNotTakeItsOldGrantForItsOwn() {
        Story.tell(story -> {
            story.kill(story.leader);
            story.world.start(story.leader);

            Turn next = story.awaitTurn(2 * LEASE);

            assertThat(next.beganNanos).isGreaterThan(story.first.validUntil());
            assertThat(next.node.machine).isSameAs(story.best());
        });
    }

    @Test
    void wallClockJumpsChangeNoLeaseAverageOrOrderOfTokens() {
        Story.tell(story -> {
            story.world.run(10 * LEASE);
            List<Double> averages = averages(story);
            for (long jumpMillis : new long[] {+86_400_000L, -1_000_000_000_000L}) {
                story.world.machines.forEach(machine -> machine.wallOffsetMillis += jumpMillis);
                story.keeps(story.first, 2 * LEASE);
                assertThat(averages(story)).isEqualTo(averages);
            }
            story.kill(story.leader);
            assertThat(story.awaitTurn(ABOUT_A_LEASE).token).isEqualTo(story.first.token + 1);
        });
    }

    private static List<Double> averages(Story story) {
        return story.view().status().getMembersList().stream()
                .map(MemberStatus::getAverage)
                .toList();
    }

    @Test
    void changingFailoverTimeoutOneNodeAtATimeMovesNothingAndStaysQuiet() {
        for (long otherLease : new long[] {LEASE / 4, LEASE * 4}) {
            Story.tell(story -> {
                for (Machine follower : story.followers) {
                    story.kill(follower);
                    follower.timing = Story.timing(otherLease);
                    story.world.start(follower);
                    story.keeps(story.first, 4 * LEASE);
                }
                int entries = story.world.log.last();
                story.keeps(story.first, 10 * LEASE);
                assertThat(story.world.log.last() - entries).isLessThanOrEqualTo(6);
            });
        }
    }
}
