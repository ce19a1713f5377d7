package io.evenkeel.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FoundingTest {
    private static final List<String> LISTED = List.of("a=h:1", "b=h:4", "c=h:7");

    private static Peer peer(String id) {
        return Peer.newBuilder().setId(id).setIncarnation("first").build();
    }

    private static HelloReply.Builder empty(String id) {
        return HelloReply.newBuilder().setPeer(peer(id)).addAllListed(LISTED);
    }

    private static Founding.Decision decide(Peer self, HelloReply.Builder... answers) {
        Map<String, HelloReply> byId = new TreeMap<>();
        Stream.of(answers).forEach(answer -> byId.put(answer.getPeer().getId(), answer.build()));
        return Founding.decide(self, LISTED, byId);
    }

    @Test
    void everyFounderArrivesAtTheSameCluster() {
        assertThat(decide(peer("a"), empty("b"), empty("c")))
                .isInstanceOf(Founding.Enter.class)
                .isEqualTo(decide(peer("c"), empty("a"), empty("b")));
    }

    @Test
    void anEmptyMajorityDoesNotFound() {
        assertThat(decide(peer("a"), empty("b"))).isEqualTo(new Founding.Wait("waiting for c to found the cluster"));
    }

    @Test
    void aLateFounderFollowsTheFirstButItsReplacementJoins() {
        List<Peer> founders = List.of(peer("a"), peer("b"), peer("c"));
        HelloReply.Builder founded =
                empty("b").setCluster("one").addAllFounders(founders).setRaftLeader(peer("b"));
        assertThat(decide(peer("a"), founded)).isEqualTo(new Founding.Enter("one", founders, List.of()));
        assertThat(decide(peer("a").toBuilder().setIncarnation("second").build(), founded))
                .isEqualTo(new Founding.Enter("one", List.of(), List.of()));
    }

    @Test
    void aClusterWithoutAMajorityIsNotJoinedYet() {
        assertThat(decide(peer("a"), empty("b").setCluster("one"))).isEqualTo(new Founding.Wait(Founding.NO_MAJORITY));
    }

    @Test
    void listsThatDifferAreNamed() {
        assertThat(decide(peer("a"), empty("b").clearListed().addListed("b=h:4"), empty("c"))
                        .toString())
                .contains("b lists [b], but this node lists [a, b, c]");
    }

    @Test
    void anAddressThatAnswersUnderAnotherIdIsNamed() {
        assertThat(Founding.decide(
                                peer("a"),
                                LISTED,
                                Map.of("b", empty("x").setCluster("one").build()))
                        .toString())
                .contains("the node at b's address calls itself x");
    }

    @Test
    void ofTwoClustersOnlyARecoveredOneIsJoined() {
        assertThat(decide(peer("a"), empty("b").setCluster("one"), empty("c").setCluster("two"))
                        .toString())
                .contains("b and c belong to different clusters");
        assertThat(decide(
                        peer("a"),
                        empty("b").setCluster("one"),
                        empty("c").setCluster("two").addPredecessors("one").setRaftLeader(peer("c"))))
                .isEqualTo(new Founding.Enter("two", List.of(), List.of("one")));
    }
}
