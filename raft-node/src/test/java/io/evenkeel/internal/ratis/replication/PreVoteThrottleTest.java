package io.evenkeel.internal.ratis.replication;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.protocol.Timing;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PreVoteThrottleTest {
    private static final Timing TIMING = Timing.of(Duration.ofSeconds(2), Duration.ZERO, Duration.ZERO);
    private static final long ROUND = TIMING.electionMinNanos();

    private final PreVoteThrottle preVotes = new PreVoteThrottle(TIMING, new SplittableRandom(1), 0);

    private long timesStanding(int members) {
        return IntStream.range(0, 600)
                .filter(round -> preVotes.stands(members, round * ROUND))
                .count();
    }

    @Test
    void everyNodeOfASmallClusterStands() {
        assertThat(timesStanding(5)).isEqualTo(600);
    }

    @Test
    void aboutFiveOfThirtyStand() {
        assertThat(timesStanding(30)).isBetween(70L, 130L);
    }

    @Test
    void aLargeClusterThatHasJustStartedBearsWithASlowLeader() {
        assertThat(IntStream.range(0, 100).filter(round -> standsSoonAfterAHeartbeat(round * ROUND)))
                .isEmpty();
        assertThat(IntStream.range(200, 300).filter(round -> standsSoonAfterAHeartbeat(round * ROUND)))
                .isNotEmpty();
    }

    private boolean standsSoonAfterAHeartbeat(long now) {
        preVotes.heardFromLeader(now - ROUND);
        return preVotes.stands(30, now);
    }

    @Test
    void aVoterHoldsBackWhileItSavesItsVoteAndForAsLongAgain() {
        preVotes.beginVote();
        assertThat(preVotes.stands(3, ROUND)).isFalse();

        preVotes.endVote(0, 2 * ROUND);
        assertThat(preVotes.stands(3, 4 * ROUND - 1)).isFalse();
        assertThat(preVotes.stands(3, 4 * ROUND)).isTrue();
    }

    @Test
    void aNodeGivesWayToACandidateThatItBackedButNotTwiceRunning() {
        preVotes.backed(0);
        assertThat(preVotes.stands(3, 1)).isFalse();
        assertThat(preVotes.stands(3, ROUND - 1)).isFalse();
        preVotes.backed(ROUND);
        assertThat(preVotes.stands(3, ROUND + 1)).isTrue();
    }
}
