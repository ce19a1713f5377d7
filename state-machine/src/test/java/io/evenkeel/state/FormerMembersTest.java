package io.evenkeel.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.FormerMember;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Remove;
import io.evenkeel.proto.internal.Revision;
import io.evenkeel.proto.internal.SetDrained;
import io.evenkeel.proto.internal.SetMembers;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FormerMembersTest {
    private final ClusterState state = new ClusterState();

    private static Peer peer(String name) {
        String[] parts = name.split("~", 2);
        return Peer.newBuilder()
                .setId(parts[0])
                .setIncarnation(parts[1])
                .setAddress("a:1")
                .build();
    }

    private Outcome.Code apply(Command.Builder command) {
        return state.apply(
                        state.view().index() + 1,
                        Entry.newBuilder().addCommands(command).build())
                .get(0)
                .getCode();
    }

    private void members(String... names) {
        apply(Command.newBuilder()
                .setSetMembers(SetMembers.newBuilder()
                        .addAllMembers(
                                Stream.of(names).map(FormerMembersTest::peer).toList())));
    }

    private Outcome.Code remove(String name) {
        return apply(Command.newBuilder().setRemove(Remove.newBuilder().setPeer(peer(name))));
    }

    private List<String> removed() {
        return state.view().formerMembers().stream()
                .filter(FormerMember::getRemoved)
                .map(former -> former.getPeer().getId() + "~" + former.getPeer().getIncarnation())
                .toList();
    }

    @Test
    void aRemovalOutlastsAnyNumberOfDrops() {
        members("a~1", "b~1");
        remove("b~1");
        members("a~1", "b~1", "c~1");
        for (int i = 0; i < 200; i++) {
            members("a~1", "pod" + i + "~1");
        }
        assertThat(removed()).containsExactly("b~1");
        assertThat(state.view().formerMembers()).hasSize(60);
    }

    @Test
    void aRemovalOutlastsTheNextNodeWithItsId() {
        members("a~1", "b~1");
        remove("b~1");
        members("a~1");
        members("a~1", "b~2");
        members("a~1");
        assertThat(removed()).containsExactly("b~1");

        assertThat(remove("b~2")).isEqualTo(Outcome.Code.ACCEPTED);
        assertThat(removed()).containsExactly("b~1", "b~2");
    }

    @Test
    void aMemberLeftOutOfARecoveryDoesNotPassForARemovedNodeWithItsId() {
        members("a~1", "b~1", "c~1");
        remove("b~1");
        remove("c~1");
        members("a~1", "b~2");

        state.recover(peer("a~2"), 1);

        assertThat(removed()).containsExactly("c~1");
    }

    @Test
    void aDrainedMemberThatIsDroppedComesBackDrained() {
        members("a~1", "b~1");
        apply(Command.newBuilder()
                .setSetDrained(SetDrained.newBuilder()
                        .setNode("b")
                        .setDrained(true)
                        .setRevision(Revision.newBuilder()
                                .setNumber(state.view().revision().getNumber() + 1))));
        members("a~1");
        members("a~1", "b~1");

        assertThat(state.view().status().getMembers(1).getDrained()).isTrue();
    }

    @Test
    void aLateRemovalDoesNotHitTheReplacement() {
        members("a~1", "b~2");
        assertThat(remove("b~1")).isEqualTo(Outcome.Code.CONFLICT);
        members("a~1");
        assertThat(remove("b~1")).isEqualTo(Outcome.Code.CONFLICT);
        assertThat(removed()).isEmpty();
    }
}
