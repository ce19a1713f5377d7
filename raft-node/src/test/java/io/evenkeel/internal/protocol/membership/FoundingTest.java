package io.evenkeel.internal.protocol.membership;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.version.Versions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FoundingTest {
    private static final String THREE = "n1=a,n2=b,n3=c";

    private final Hosts hosts = new Hosts();

    @Test
    void everyFounderArrivesAtTheSameClusterAndAge() {
        List<Host> founders = hosts.found(THREE, "");
        NodeRecord first = founders.get(0).record();
        assertThat(first.admitted()).isTrue();
        assertThat(founders)
                .allMatch(host -> host.cluster().equals(first.cluster()))
                .allMatch(host -> host.record().origin().equals(first.origin()));
    }

    @Test
    void anEmptyMajorityWaitsAndSaysForWhom() {
        Host n1 = hosts.start("a", THREE);
        hosts.start("b", THREE);
        hosts.run(10);
        assertThat(n1.waiting()).isEqualTo("waiting for n3 to found the cluster; n3 at c: no answer");
    }

    @Test
    void aFounderThatAnotherCannotReachSaysWhoHasNotAgreed() {
        hosts.cut("b", "a");
        List<Host> founders = hosts.found(THREE, "");
        hosts.run(10);
        assertThat(founders.get(0).waiting())
                .isEqualTo("waiting for the founders to agree: n1, n2, n3;"
                        + " n2 at b: it answers but has not agreed, and its own log says why");
        assertThat(founders.get(1).waiting()).contains("n1 at a: no answer");
    }

    @Test
    void aFounderPledgesAfterListeningAndFoundsOnlyOnceAllHave() {
        Host n1 = hosts.start("a", "n1=a,n2=b");
        hosts.run(3);
        hosts.start("b", "n1=a,n2=b");
        hosts.run(1);
        assertThat(n1.record().founders()).hasSize(2);
        assertThat(n1.cluster()).isEmpty();

        Host replacement = hosts.start("b", "n1=a,n2=b");
        n1 = n1.restart();
        hosts.run(3);
        assertThat(n1.record().founders()).contains(replacement.record().peer());
        assertThat(n1.cluster()).isNotEmpty().isEqualTo(replacement.cluster());
    }

    @Test
    void aNodeThatIsTooOldOrTooNewStopsBeforeItJoinsAndSaysWhatToDo() {
        List<Host> founders = hosts.found(THREE, "");
        Map.of(Versions.CURRENT + 1, "with a newer release", Versions.OLDEST - 1, "first run a release that has both")
                .forEach((version, advice) -> {
                    founders.forEach(founder -> founder.version = version);
                    Host joiner = hosts.start("d", "n1=a,n4=d");
                    hosts.run(0.1);
                    assertThat(joiner.stopped).contains("n4 cannot take part", "at version " + version, advice);
                    assertThat(joiner.cluster()).isEmpty();
                });
    }

    @Test
    void listsIdsAndNamesThatDifferAreNamed() {
        Host n1 = hosts.start("a", "n1=a,n2=b");
        hosts.start("b", "n1=a,n2=b,n3=c");
        hosts.run(3);
        assertThat(n1.waiting()).contains("n2 lists [n1, n2, n3], but this node lists [n1, n2]");

        hosts.start("b", "x=b");
        hosts.run(3);
        assertThat(n1.waiting()).contains("the node at n2's address calls itself x");

        hosts.start("b", "n2=b", "billing", true);
        hosts.run(5);
        assertThat(n1.waiting()).contains("n2 at b has the name billing, but this node has the default name");
    }

    @Test
    void aNodeThatMayNotFoundHoldsTheOthersBackButJoins() {
        Host n1 = hosts.start("a", "n1=a,n2=b");
        Host n2 = hosts.start("b", "n1=a,n2=b", "", false);
        hosts.run(10);
        assertThat(List.of(n1, n2)).allMatch(host -> host.waiting().contains("n2 has bootstrap=never"));

        n1 = hosts.start("a", "n1=a");
        hosts.run(5);
        assertThat(n2.cluster()).isNotEmpty().isEqualTo(n1.cluster());
    }

    @Test
    void aListThatSpansTwoClustersIsJoinedToNeither() {
        hosts.found("n2=b", "");
        hosts.found("n3=c", "");
        Host n1 = hosts.start("a", THREE);
        hosts.run(5);
        assertThat(n1.waiting()).contains("n2 at b and n3 at c belong to different clusters");
    }

    @Test
    void wipedFoundersThatWereTheMajorityWaitEvenOnceTheRestFallSilent() {
        hosts.found(THREE, "");
        Host n4 = hosts.join("d", "n1=a,n4=d");
        List<Host> wiped = hosts.found(THREE, "");
        assertThat(wiped).allMatch(host -> host.cluster().isEmpty());

        n4.kill();
        hosts.run(30);
        assertThat(wiped).allMatch(host -> host.cluster().isEmpty());
        assertThat(wiped).anyMatch(host -> host.waiting().contains("n4 of the cluster that it has heard from"));
    }

    @Test
    void aJoinerWhoseClusterIsWipedHalfwayFoundsAnewWithTheOthers() {
        Host n2 = halfAdmittedTo(hosts.found("n1=a", "").get(0));

        Host n1 = hosts.start("a", "n1=a,n2=b");
        hosts.await(() -> n1.isWell() && n2.isWell(), 10);
    }

    @Test
    void aJoinerThatHasStartedOverComesBackToItsOldClusterOnlyAsANewIncarnation() {
        Host old = hosts.found("n1=a", "").get(0);
        Host n2 = halfAdmittedTo(old);
        Peer first = n2.record().peer();
        hosts.start("a", "n1=a,n2=b,n3=c");
        hosts.await(() -> n2.cluster().isEmpty(), 6);

        old.restart();
        hosts.run(3);
        assertThat(n2.stopped).contains("start it again");
        assertThat(hosts.admitted(n2.restart()).record().peer()).isNotEqualTo(first);
    }

    @Test
    void aJoinerKeepsItsLogWhileItsClusterIsOnlySilent() {
        Host n1 = hosts.found("n1=a", "").get(0);
        Host n2 = halfAdmittedTo(n1);
        n1.kill();
        hosts.run(60);
        assertThat(n2.waiting()).contains("n1 at a: no answer");

        n1.restart();
        hosts.admitted(n2);
    }

    private Host halfAdmittedTo(Host founder) {
        hosts.changeNanos = 2 * Hosts.SECOND;
        Host joiner = hosts.start("b", "n1=a,n2=b");
        hosts.run(1);
        assertThat(joiner.cluster()).isEqualTo(founder.cluster());
        assertThat(joiner.waiting()).isEqualTo("waiting for n1 at a to admit it");
        hosts.changeNanos = 0;
        founder.kill();
        return joiner;
    }

    @Test
    void aPledgeThatWasHeardBeforeANodesOwnDoesNotCount() {
        hosts.start("b", "n1=a,n2=b");
        hosts.run(3);
        Host n1 = hosts.start("a", "n1=a,n2=b");
        hosts.run(1.5);
        hosts.cutOff("b");
        hosts.run(1);

        assertThat(n1.record().founders()).hasSize(2);
        assertThat(n1.cluster()).isEmpty();
    }

    @Test
    void aWipedFounderThatTheRaftLeaderCannotReachIsCalledByTheOthers() {
        Host n1 = hosts.found("n1=a", "").get(0);
        hosts.join("b", "n1=a,n2=b");
        hosts.join("c", THREE);
        n1.kill();
        hosts.run(5);
        hosts.cut(hosts.raftLeader().orElseThrow().address(), "a");

        Host wiped = n1.wipeAndRestart();
        hosts.run(10);
        assertThat(wiped.stopped + wiped.cluster()).isEmpty();
        assertThat(wiped.waiting()).contains("cannot reach n1 at a");
    }

    @Test
    void aDroppedFounderIsStillCalled() {
        Host n1 = hosts.found("n1=a", "").get(0);
        List.of("b", "c", "d").forEach(host -> hosts.join(host, "n1=a," + host + "=" + host));
        n1.stopCleanly(true);
        hosts.run(10);

        assertThat(hosts.admitted(n1.wipeAndRestart()).cluster()).isEqualTo(n1.cluster());
    }

    @Test
    void aFoundersOldAddressIsCalledAfterItHasBeenReplacedElsewhere() {
        Host n1 = hosts.found("n1=a", "").get(0);
        hosts.join("b", "n1=a,n2=b");
        hosts.join("c", THREE);
        n1.kill();
        hosts.join("d", "n1=d,n2=b");

        assertThat(hosts.found("n1=a", "").get(0).waiting()).contains("another running node has the id n1");
    }

    @Test
    void aFounderIsKnownByItsFirstListAfterRunningWithAnother() {
        Host n1 = hosts.found("n1=a", "").get(0);
        hosts.join("b", "n1=a,n2=b");
        hosts.join("c", THREE);
        hosts.join("a", THREE);

        assertThat(hosts.found("n1=a", "").get(0).cluster()).isEqualTo(n1.cluster());
    }

    @Test
    void underAChosenNameAWipedMemberRejoinsWhateverItLists() {
        Host n1 = hosts.found(THREE, "billing").get(0);
        assertThat(hosts.found("n2=b", "billing").get(0).cluster()).isEqualTo(n1.cluster());
    }

    @Test
    void aFounderThatAnOperatorRemovedIsFreeToFoundAnother() {
        Host n1 = hosts.found("n1=a", "").get(0);
        Host n2 = hosts.join("b", "n1=a,n2=b");
        n1.raft.remove(n1.record().peer());
        hosts.run(2);

        Host again = hosts.found("n1=a", "").get(0);
        n2.restart();
        hosts.run(10);
        assertThat(again.cluster()).isNotEmpty().isNotEqualTo(n2.cluster());
        assertThat(again.stopped).isEmpty();
    }
}
