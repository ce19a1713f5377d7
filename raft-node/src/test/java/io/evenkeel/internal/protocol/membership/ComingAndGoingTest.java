package io.evenkeel.internal.protocol.membership;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Absentee;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Wish;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Members that leave, fall silent, are replaced and come back. */
class ComingAndGoingTest {
    private static final String THREE = "n1=a,n2=b,n3=c";
    private static final String FIVE = THREE + ",n4=d,n5=e";

    private final Hosts hosts = new Hosts();

    private List<Host> grownToFive() {
        List<Host> all = new ArrayList<>(hosts.found(THREE, ""));
        all.add(hosts.join("d", "n1=a,n4=d"));
        all.add(hosts.join("e", "n1=a,n5=e"));
        return all;
    }

    private Host leader() {
        return hosts.raftLeader().orElseThrow();
    }

    private List<Host> followers() {
        return hosts.running().stream().filter(host -> !host.equals(leader())).toList();
    }

    @Test
    void aMemberThatLeavesIsDroppedAtOnceEvenIfItLeadsRaftAndJoinsAgainWhenStarted() {
        grownToFive();
        Host leaver = leader();
        leaver.stopCleanly(true);

        assertThat(leaver.logged).contains("has left the cluster");
        assertThat(hosts.members()).hasSize(4).doesNotContain(leaver.id());
        hosts.admitted(leaver.restart());
        assertThat(hosts.members()).hasSize(5);
    }

    @Test
    void atTheFloorAMemberThatLeavesStaysListedUntilAnotherTakesItsPlace() {
        hosts.found(FIVE, "");
        Host leaver = followers().get(0);
        leaver.stopCleanly(true);
        hosts.run(360);

        assertThat(leaver.logged).anyMatch(line -> line.contains("stays listed") && line.contains("5 members"));
        assertThat(hosts.members()).hasSize(5);
        assertThat(followers().get(0).leaderNotice().getAbsenteesList())
                .singleElement()
                .matches(Absentee::getLeaving);

        hosts.join("f", "n5=e,n4=d,n6=f");
        assertThat(hosts.members()).hasSize(5).doesNotContain(leaver.id());
    }

    @Test
    void aMemberThatMerelyStopsStays() {
        grownToFive();
        followers().get(0).stopCleanly(false);
        hosts.run(200);
        assertThat(hosts.members()).hasSize(5);
    }

    @Test
    void aSilentMemberIsDroppedWithinFiveMinutesThoughRaftLeadershipKeepsMoving() {
        grownToFive();
        Host silent = followers().get(0);
        hosts.cutOff(silent.address());
        for (int minute = 0; minute < 5; minute++) {
            hosts.run(55);
            Host next = followers().stream()
                    .filter(host -> !host.equals(silent))
                    .findFirst()
                    .orElseThrow();
            leader().transferRaftLeadership(next.record().peer());
            hosts.run(5);
        }
        assertThat(hosts.members()).hasSize(4);
        assertThat(silent.waiting())
                .startsWith("waiting for a majority of the 5 members; ")
                .contains(" at e: no answer");

        hosts.heal();
        hosts.await(() -> hosts.members().size() == 5 && silent.isWell(), 8);
    }

    @Test
    void aSilentMemberGoesAfterALeaseIfNoOtherCouldFailButNotWhileItHoldsASession() {
        hosts.found(THREE, "");
        hosts.join("d", "n1=a,n4=d");
        Host silent = followers().get(0);
        silent.holdsSession = true;
        hosts.cutOff(silent.address());
        hosts.run(10);
        assertThat(hosts.members()).hasSize(4);

        silent.holdsSession = false;
        hosts.run(1);
        assertThat(hosts.members()).hasSize(3);
    }

    @Test
    void aPauseShorterThanALeaseCostsNoMemberItsPlaceEvenToANewcomer() {
        hosts.found(THREE, "");
        Host paused = followers().get(0);
        hosts.run(3);
        paused.kill();
        hosts.run(0.2);
        Host joiner = hosts.start("d", THREE + ",n4=d");
        hosts.run(1);
        assertThat(joiner.waiting()).contains(paused.id() + " at " + paused.address() + " has fallen silent");

        paused.restart();
        hosts.admitted(joiner);
        assertThat(hosts.members()).hasSize(4);
        assertThat(hosts.timeline).noneMatch(line -> line.contains(" drops "));
    }

    @Test
    void aRaftLeaderThatWasItselfCutOffBlamesNobody() {
        grownToFive();
        List<Host> away = followers().subList(0, 3);
        away.get(0).kill();
        hosts.run(5);
        away.get(1).kill();
        away.get(2).kill();
        hosts.run(5);
        away.get(1).restart();
        hosts.await(() -> hosts.raftLeader().isPresent(), 3);
        hosts.run(1);
        away.get(0).restart();
        away.get(2).restart();
        hosts.run(5);

        assertThat(hosts.timeline).noneMatch(line -> line.contains(" drops "));
    }

    @Test
    void aLeaverStaysIfTheRestWouldBeNoMajority() {
        List<Voter> voters = new ArrayList<>(voters(5));
        voters.replaceAll(voter -> voter.id().equals("n1") || voter.id().equals("n2")
                ? voter
                : new Voter(voter.peer(), true, 0, Wish.LEAVE, false, false));

        assertThat(MemberChanges.dropping(voters, 3)).hasSize(3);
        assertThat(MemberChanges.dropping(voters, 4)).hasSize(5);
    }

    @Test
    void aThirtyFirstMemberWaitsButAReplacementDoesNot() {
        List<Voter> voters = new ArrayList<>(voters(30));
        Peer leader = voters.get(0).peer();
        Peer joiner = Peer.newBuilder().setId("n31").build();
        assertThat(MemberChanges.admitting(joiner, false, voters, leader).objection())
                .contains("already has 30 members");

        voters.set(29, new Voter(voters.get(29).peer(), false, 1, Wish.STAY, false, false));
        assertThat(MemberChanges.admitting(joiner, false, voters, leader).members())
                .hasSize(30)
                .contains(joiner);
    }

    private static List<Voter> voters(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(n -> Peer.newBuilder().setId("n" + n).build())
                .map(peer -> new Voter(peer, true, 0, Wish.STAY, false, false))
                .toList();
    }

    @Test
    void aRemovedNodeStopsWheneverItStartsEvenIfItWasDroppedFirstOrItsIdWasUsedAgain() {
        List<Host> all = grownToFive();
        Host n5 = all.get(4);
        n5.stopCleanly(true);
        leader().raft.remove(n5.record().peer());
        leader().raft.remove(all.get(3).record().peer());
        Host again = n5.restart();
        hosts.run(5);

        assertThat(List.of(again, all.get(3))).allMatch(host -> host.stopped.contains("was removed"));
        assertThat(hosts.members()).containsExactly("n1", "n2", "n3");
        hosts.admitted(n5.wipeAndRestart()).stopCleanly(true);
        Host afterItsSuccessor = n5.restart();
        hosts.run(5);
        assertThat(afterItsSuccessor.stopped).contains("was removed");
    }

    @Test
    void anOldDirectoryDoesNotTakeThePlaceOfItsReplacement() {
        hosts.found(THREE, "");
        Host old = followers().get(0);
        Host replacement = hosts.admitted(old.wipeAndRestart());
        Host back = old.restart();
        hosts.run(10);

        assertThat(back.stopped).contains("replaced");
        assertThat(leader().raft.members()).contains(replacement.record().peer());
    }

    @Test
    void aReplacementUnderTheSameIdWaitsSaysSoAndTakesOver() {
        List<Host> founders = hosts.found(THREE, "");
        Host twin = hosts.start("d", "n1=a,n2=d");
        hosts.run(10);
        assertThat(twin.waiting()).contains("another running node has the id n2");
        assertThat(founders).allMatch(host -> host.leaderNotice().getApplicantsCount() == 1);

        founders.get(1).stopCleanly(false);
        hosts.admitted(twin);
        assertThat(hosts.members()).hasSize(3);
    }

    @Test
    void startingANewMemberAndStoppingAnOldOneThreeTimesLeavesThree() {
        List<Host> old = hosts.found(THREE, "");
        String list = THREE;
        for (int i = 0; i < 3; i++) {
            String address = "def".substring(i, i + 1);
            list += ",n" + (4 + i) + "=" + address;
            hosts.join(address, list);
            old.get(i).stopCleanly(false);
            hosts.await(() -> hosts.raftLeader().isPresent(), 1);
        }
        hosts.run(5);
        assertThat(hosts.members()).containsExactly("n4", "n5", "n6");
    }

    @Test
    void membersThatStopOneAfterAnotherDoNotTakeTheMajorityWithThem() {
        List<Host> old = hosts.found(THREE, "");
        old.get(2).stopCleanly(false);
        hosts.join("d", THREE + ",n4=d");
        hosts.join("e", FIVE);
        old.get(0).stopCleanly(false);
        hosts.await(() -> hosts.raftLeader().isPresent(), 1);
        old.get(1).stopCleanly(false);

        hosts.admitted(old.get(2).restart());
        assertThat(hosts.members()).containsExactly("n3", "n4", "n5");
    }

    @Test
    void aGrownClusterThatIsStoppedNodeByNodeIsWholeAgainOnceAllAreStarted() {
        List<Host> all = grownToFive();
        for (Host host : all) {
            host.stopCleanly(false);
            hosts.run(1);
        }

        List<Host> again = all.stream().map(Host::restart).toList();

        hosts.await(
                () -> again.stream().allMatch(Host::isWell) && hosts.members().size() == 5, 10);
    }

    @Test
    void aJoinerThatCannotBeReachedIsNamedOnBothSidesAndNobodyAdvisesRecovery() {
        hosts.found(THREE, "");
        "abc".chars().forEach(host -> hosts.cut(Character.toString(host), "d"));
        Host joiner = hosts.start("d", "n1=a,n4=d");
        hosts.run(10);

        assertThat(joiner.waiting()).contains("cannot reach n4 at d");
        assertThat(joiner.cluster()).isEmpty();
        assertThat(leader().logged).anyMatch(line -> line.contains("cannot reach n4 at d"));
        assertThat(joiner.logged).noneMatch(line -> line.contains("recover"));
    }

    @Test
    void recoveryIsAdvisedOnlyOnceNoMajorityAnswers() {
        List<Host> founders = hosts.found(THREE, "");
        for (Host from : founders) {
            founders.forEach(to -> hosts.cut(from.address(), to.address()));
        }
        hosts.run(3);
        Host joiner = hosts.start("d", "n1=a,n4=d");
        hosts.run(10);
        assertThat(joiner.waiting()).isEqualTo("waiting for n1, n2, n3 to elect a Raft leader, and to admit it");
        assertThat(joiner.logged).noneMatch(line -> line.contains("recover"));

        founders.get(1).kill();
        founders.get(2).wipeAndRestart();
        hosts.run(3);
        assertThat(joiner.waiting())
                .contains("n2 at b: no answer", "n3 at c: it has started empty", "evenkeel recover");
    }

    @Test
    void aNodeOnTheDirectoryOfAnEarlierClusterSaysWhatItFindsAtEachAddress() {
        List<Host> earlier = hosts.found(THREE, "");
        earlier.forEach(Host::kill);
        hosts.found(THREE, "").get(2).kill();
        Host n1 = earlier.get(0).restart();
        hosts.run(5);

        assertThat(n1.logged)
                .contains(
                        "waiting for a majority of the 3 members; n2 at b: it is in another cluster; n3 at c: no answer");
    }
}
