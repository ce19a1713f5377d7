package io.evenkeel.internal.protocol.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DiscoveryTest {
    private final Hosts hosts = new Hosts();

    private void answer(String askers, String addresses) {
        askers.chars()
                .forEach(asker -> hosts.dns.put(
                        Character.toString(asker),
                        addresses.chars().mapToObj(Character::toString).toList()));
    }

    private static void assertOneCluster(List<Host> nodes) {
        assertThat(nodes.stream().map(Host::cluster).distinct()).hasSize(1).doesNotContain("");
    }

    @Test
    void answersThatOnlyOverlapFoundOneCluster() {
        answer("abc", "abcd");
        answer("d", "d");
        answer("efg", "defg");
        assertOneCluster(hosts.foundByDiscovery("abcdefg"));
    }

    @Test
    void aNodeWaitsForEveryAddressThatAnyAnswerHas() {
        answer("ab", "abc");
        answer("c", "abcd");
        List<Host> nodes = Stream.of("a", "b", "c").map(hosts::discover).toList();
        hosts.run(10);
        assertThat(nodes).allMatch(host -> host.waiting().equals("waiting for d to found the cluster; d: no answer"));

        answer("c", "abc");
        hosts.run(5);
        assertOneCluster(nodes);
    }

    @Test
    void aNodeWithNoAnswerYetFoundsNothingEvenAlone() {
        answer("a", "");
        Host late = hosts.discover("a", "peers", 1);
        hosts.run(10);
        assertThat(late.waiting()).isEqualTo("waiting for peers to resolve to an address");
    }

    @Test
    void tooFewSayHowManyThereAre() {
        Host a = hosts.discover("a");
        hosts.discover("b");
        hosts.run(10);
        assertThat(a.waiting())
                .isEqualTo("waiting for 3 nodes to found the cluster; there are 2, and peers resolves to [a, b]");
    }

    @Test
    void howeverManyStartTogetherTheClusterCanShrinkToWhatWasExpected() {
        List<Host> nodes = hosts.foundByDiscovery("abcdefg");
        nodes.subList(0, 4).forEach(host -> host.depart(true));
        hosts.run(10);
        assertThat(hosts.members()).containsExactly("e", "f", "g");
    }

    @Test
    void aClusterCallsNewcomersWhoseAnswersHaveOnlyEachOther() {
        List<Host> nodes = new ArrayList<>(hosts.foundByDiscovery("abc"));
        answer("def", "def");
        Stream.of("d", "e", "f").map(hosts::discover).forEach(nodes::add);
        hosts.run(10);
        assertOneCluster(nodes);
    }

    @Test
    void twoClustersOfOneNameMeetOnceTheirAnswersAgree() {
        answer("abc", "abc");
        answer("def", "def");
        List<Host> older = hosts.foundByDiscovery("abc");
        List<Host> younger = hosts.foundByDiscovery("def");
        answer("abc", "abcd");
        hosts.run(10);
        assertThat(younger).allMatch(Host::isWell);

        hosts.dns.clear();
        hosts.run(5);
        assertThat(younger).allMatch(host -> host.stopped.contains("older cluster"));
        assertThat(older).allMatch(Host::isWell);
    }

    @Test
    void anAddressThatHasPassedToAnotherClusterIsNotJoined() {
        answer("x", "x");
        Host stranger = hosts.admitted(hosts.discover("x", "others", 1));
        Host a = hosts.discover("a");
        hosts.run(10);

        assertThat(a.waiting()).isEqualTo("discovery.dns: x at x has 'others', but this node has 'peers'");
        assertThat(stranger.raft.members()).hasSize(1);
    }

    @Test
    void aHundredReplacementsLeaveThreeMembersAndNobodyCallsTheOldAddresses() {
        List<Host> nodes = new ArrayList<>(hosts.foundByDiscovery("abc"));
        for (int i = 0; i < 100; i++) {
            boolean surges = i % 2 == 0;
            if (surges) {
                nodes.add(hosts.admitted(hosts.discover("h" + i)));
            }
            if (i % 4 < 2) {
                nodes.remove(0).stopCleanly(true);
            } else {
                nodes.remove(0).kill();
            }
            if (!surges) {
                nodes.add(hosts.admitted(hosts.discover("h" + i)));
            }
            hosts.await(() -> hosts.members().size() == 3, 4);
        }
        hosts.run(5);

        assertThat(hosts.members()).containsExactly("h97", "h98", "h99");
        assertThat(hosts.calledDuring(10)).isEmpty();
    }
}
