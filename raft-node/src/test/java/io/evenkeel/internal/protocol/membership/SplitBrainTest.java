package io.evenkeel.internal.protocol.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SplitBrainTest {
    private static final String THREE = "n1=a,n2=b,n3=c";

    private final Hosts hosts = new Hosts();

    @Test
    void everyNodeOfAYoungerClusterStopsAndTheOlderRaisesItsTokens() {
        hosts.found("n1=a", "");
        List<Host> older = List.of(hosts.join("b", "n1=a,n2=b"), hosts.join("c", THREE));
        hosts.cutOff("a");
        hosts.cutOff("d");
        List<Host> younger = List.of(hosts.found("n1=a", "").get(0), hosts.join("d", "n1=a,n4=d"));
        younger.forEach(host -> host.token = 70_000);

        hosts.heal();
        hosts.run(2);

        assertThat(younger).allMatch(host -> host.stopped.contains("older cluster"));
        assertThat(older).allMatch(host -> host.stopped.isEmpty()).anyMatch(host -> host.token > 70_000);

        older.forEach(Host::kill);
        Host again = younger.get(1).restart();
        hosts.run(1);
        assertThat(again.stopped).contains("older cluster");
    }

    @Test
    void anUnrelatedClusterWithTheSameIdsAtOneReusedAddressIsLeftAlone() {
        List<Host> first = hosts.found(THREE, "");
        List<Host> second = hosts.found("n1=a,n2=x,n3=y", "");
        hosts.run(10);

        assertThat(second.get(0).cluster())
                .isNotEmpty()
                .isNotEqualTo(first.get(1).cluster());
        assertThat(first).allMatch(host -> host.stopped.isEmpty());
        assertThat(second).allMatch(host -> host.stopped.isEmpty());
    }

    @Test
    void aClusterOfAnotherNameIsLeftAloneEvenAtTheFoundersAddress() {
        hosts.found("n1=a", "");
        hosts.join("b", "n1=a,n2=b");
        Host n3 = hosts.join("c", THREE);
        Host other = hosts.found("n1=a", "billing").get(0);
        hosts.run(10);

        assertThat(other.cluster()).isNotEmpty().isNotEqualTo(n3.cluster());
        assertThat(other.stopped + n3.stopped).isEmpty();
    }

    @Test
    void anOlderClusterStopsItsSuccessorOnlyOnceItHasAMajority() {
        hosts.found("n1=a", "");
        Host n2 = hosts.join("b", "n1=a,n2=b");
        Host n3 = hosts.join("c", THREE);
        n2.kill();
        n3.kill();
        Host successor = hosts.found("n1=a", "").get(0);

        n2.restart();
        hosts.run(10);
        assertThat(successor.stopped).isEmpty();

        n3.restart();
        hosts.run(2);
        assertThat(successor.stopped).contains("older cluster");
    }

    @Test
    void aRecoveredClusterStopsOldMembersThatComeBackMuchLater() {
        List<Host> old = hosts.found(THREE, "");
        old.forEach(Host::kill);
        Host survivor = old.get(0).recover();
        hosts.cutOff("a");
        List<Host> back = List.of(old.get(1).restart(), old.get(2).restart());
        hosts.run(120);

        hosts.heal();
        hosts.run(2);

        assertThat(back).allMatch(host -> host.stopped.contains("recovered without"));
        assertThat(survivor.stopped).isEmpty();
    }

    @Test
    void aNodeLeftOutOfARecoveryIsForgottenEvenByAMemberThatMissedItsRemoval() {
        List<Host> old = hosts.found(THREE, "");
        old.forEach(Host::kill);
        Host n1 = old.get(0).recover();
        hosts.join("d", "n1=a,n4=d");
        Host n5 = hosts.join("e", "n1=a,n5=e");
        assertThat(hosts.calledDuring(5)).contains("b", "c");

        n5.kill();
        n1.raft.remove(old.get(1).record().peer());
        hosts.run(1);
        n1.kill();
        n5.restart();
        hosts.run(1);

        assertThat(hosts.calledDuring(5)).contains("c").doesNotContain("b");
    }

    @Test
    void aForgottenNodeThatJoinsAgainIsCalledWhenItIsMissing() {
        List<Host> old = hosts.found(THREE, "");
        old.forEach(Host::kill);
        Host n1 = old.get(0).recover();
        hosts.join("c", THREE);
        n1.raft.remove(old.get(1).record().peer());
        hosts.run(1);

        hosts.join("b", THREE).kill();

        assertThat(hosts.calledDuring(5)).contains("b");
    }

    @Test
    void ofTwoRecoveriesFromOneClusterTheFirstGoesOn() {
        List<Host> old = hosts.found(THREE, "");
        old.forEach(Host::kill);
        Host first = old.get(1).recover();
        hosts.run(1);
        Host second = old.get(0).recover();
        hosts.run(2);

        assertThat(first.stopped).isEmpty();
        assertThat(second.stopped).contains("older cluster");
    }
}
