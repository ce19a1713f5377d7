package io.evenkeel.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.proto.internal.Peer;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MemberChangesTest {
    private static Peer peer(String id, String incarnation) {
        return Peer.newBuilder().setId(id).setIncarnation(incarnation).build();
    }

    private static RaftView ledByN1(int size, String... live) {
        return new RaftView(
                1,
                "n1",
                true,
                Set.of(live),
                IntStream.rangeClosed(1, size)
                        .mapToObj(n -> peer("n" + n, "old"))
                        .toList(),
                false);
    }

    @Test
    void aThirtyFirstMemberIsRefusedButAReplacementIsNot() {
        assertThatThrownBy(() -> MemberChanges.adding(peer("n31", "new"), ledByN1(30), peer -> true))
                .hasMessageContaining("already has 30 members");
        assertThat(MemberChanges.adding(peer("n30", "new"), ledByN1(30), peer -> true))
                .hasSize(30)
                .contains(peer("n30", "new"))
                .doesNotContain(peer("n30", "old"));
    }

    @Test
    void aMemberThatIsUpIsNotReplaced() {
        assertThatThrownBy(() -> MemberChanges.adding(peer("n2", "new"), ledByN1(3, "n2"), peer -> false))
                .hasMessageStartingWith("ALREADY_EXISTS");
    }

    @Test
    void aMemberThatHasOnlyJustFallenSilentIsNotReplacedYet() {
        assertThatThrownBy(() -> MemberChanges.adding(peer("n2", "new"), ledByN1(3), peer -> false))
                .hasMessageStartingWith("UNAVAILABLE");
    }

    @Test
    void aRemovalMustLeaveAMajorityUp() {
        assertThat(MemberChanges.removing("n5", ledByN1(5, "n2", "n3"))).hasSize(4);
        assertThatThrownBy(() -> MemberChanges.removing("n3", ledByN1(5, "n2", "n3")))
                .hasMessageContaining("only 2 of 4");
        assertThatThrownBy(() -> MemberChanges.removing("n1", ledByN1(1))).hasMessageContaining("the only member");
    }
}
