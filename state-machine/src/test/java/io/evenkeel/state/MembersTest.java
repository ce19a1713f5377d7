package io.evenkeel.state;

import static io.evenkeel.proto.internal.Outcome.Code.CONFLICT;
import static io.evenkeel.proto.internal.Outcome.Code.INVALID;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Declare;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Profile;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MembersTest {
    private final Log log = Log.led(3);

    @Test
    void memberThatDeclaresANewAddressKeepsItsFigures() {
        log.cycles(3, 10, 40, 10);
        Log.accepted(declare(Log.peer("n2").toBuilder().setAddress("elsewhere:7400")));
        assertThat(log.member("n2").getAddress()).isEqualTo("elsewhere:7400");
        assertThat(log.member("n2").getAverage()).isEqualTo(40);
    }

    @Test
    void anotherIncarnationCannotSpeakForAMember() {
        Outcome outcome =
                declare(Log.peer("n2").toBuilder().setIncarnation("second").setAddress("elsewhere:7400"));
        assertThat(outcome.getCode()).isEqualTo(CONFLICT);
        assertThat(log.member("n2").getAddress()).isEqualTo("n2:7400");
    }

    @Test
    void lateDeclarationOfAnEarlierProcessIsRefused() {
        log.declare("n2", profile -> profile.setProcess(8));

        assertThat(declare(Log.peer("n2").toBuilder()).getCode()).isEqualTo(CONFLICT);
    }

    @Test
    void replacementStartsAfresh() {
        log.cycles(10, 10, 40, 10);
        Log.accepted(log.apply(List.of(
                Log.peer("n1"),
                Log.peer("n2").toBuilder().setIncarnation("second").build())));
        assertThat(log.member("n2").hasAverage()).isFalse();
        assertThat(log.view().ranking()).containsExactly("n1");
    }

    @Test
    void malformedMembershipChangesNothing() {
        List<Peer> tooMany =
                IntStream.range(0, 31).mapToObj(i -> Log.peer("n" + i)).toList();
        for (List<Peer> peers :
                List.of(List.<Peer>of(), List.of(Log.peer("a b")), List.of(Log.peer("n1"), Log.peer("n1")), tooMany)) {
            assertThat(log.apply(peers).getCode()).isEqualTo(INVALID);
        }
        assertThat(log.view().ranking()).hasSize(3);
    }

    private Outcome declare(Peer.Builder peer) {
        return log.apply(Command.newBuilder()
                .setDeclare(Declare.newBuilder()
                        .setPeer(peer)
                        .setProfile(Profile.newBuilder().setProcess(Log.PROCESS))));
    }
}
