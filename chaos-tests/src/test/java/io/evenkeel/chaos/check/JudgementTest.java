package io.evenkeel.chaos.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Kind;
import java.time.Duration;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Histories are written as events are, but in milliseconds. The lease is a second. */
class JudgementTest {
    private static Judgement judge(String... lines) {
        List<Event> events = Stream.of(lines)
                .map(line -> Event.parse(line.split(" ").length < 6 ? line + " " : line))
                .map(event -> new Event(
                        event.nanos() * 1_000_000,
                        event.source(),
                        event.job(),
                        event.kind(),
                        event.token(),
                        event.is(Kind.VALID) ? event.number() * 1_000_000 : event.number(),
                        event.text()))
                .toList();
        return new Judgement(events, Duration.ofSeconds(1));
    }

    private static List<String> violations(String... lines) {
        return judge(lines).violations().stream().map(Violation::text).toList();
    }

    @Test
    void successorMayBeginWhenAKilledLeadersPromiseRunsOut() {
        assertThat(violations("0 a VALID 1 900", "900 b VALID 2 1800")).isEmpty();
    }

    @Test
    void beginningWithinAKilledLeadersPromiseIsAnOverlapThoughItNeverAskedAgain() {
        assertThat(violations("0 a VALID 1 900", "899 b VALID 2 1800"))
                .containsExactly("overlap: b led with token 2 while a still had 1.000 ms of token 1");
    }

    @Test
    void aJobThatHasStoppedGivesUpTheRestOfItsPromise() {
        assertThat(violations("0 a VALID 1 900", "10 a STOPPED 1 0", "20 b VALID 2 950"))
                .isEmpty();
    }

    @Test
    void beginningBeforeTheJobHasStoppedIsAnOverlap() {
        assertThat(violations("0 a VALID 1 900", "20 b VALID 2 950", "30 a STOPPED 1 0"))
                .singleElement()
                .asString()
                .startsWith("overlap");
    }

    @Test
    void aLeaseStillValidAfterItsJobStoppedCanOverlap() {
        assertThat(violations("0 a VALID 1 900", "10 a STOPPED 1 0", "20 b VALID 2 950", "30 a VALID 1 900"))
                .singleElement()
                .asString()
                .startsWith("overlap");
    }

    @Test
    void aLeaderThatWakesValidOverlapsEveryTurnThatItSleptThrough() {
        assertThat(violations("0 a VALID 1 900", "1000 b VALID 2 1900", "2000 c VALID 3 2900", "5000 a VALID 1 5000"))
                .hasSize(2)
                .allMatch(text -> text.contains("while a still had"));
    }

    @Test
    void aSmallerOrEqualTokenIsOutOfOrder() {
        assertThat(violations("0 a VALID 5 900", "1000 b VALID 4 1900", "2000 c VALID 4 2900"))
                .containsExactly(
                        "token out of order: b led with 4 after a had led with 5",
                        "token out of order: c led with 4 after b had led with 4");
    }

    @Test
    void aRestartedNodeMayNotLeadWithItsOldToken() {
        assertThat(violations("0 a ELECTED 5 0", "2000 a ELECTED 5 0"))
                .containsExactly("token reused: a was elected with 5");
    }

    @Test
    void jobsThatShareATokenAndATimeDoNotOverlap() {
        assertThat(violations(
                        "0 a/x ELECTED 1 0",
                        "0 b/y ELECTED 1 0",
                        "1 a/x VALID 1 900",
                        "1 b/y VALID 1 900",
                        "2 c VALID 1 900"))
                .isEmpty();
    }

    @Test
    void eachNamedJobHasOneLeaderAndGrowingTokens() {
        assertThat(violations(
                        "0 a/x VALID 1 900", "1 a/y VALID 5 900", "899 b/x VALID 2 1800", "1000 b/y VALID 4 1900"))
                .containsExactly(
                        "x: overlap: b led with token 2 while a still had 1.000 ms of token 1",
                        "y: token out of order: b led with 4 after a had led with 5");
    }

    @Test
    void oneJobsWritesDoNotEndAnothersOutage() {
        assertThat(violations(
                        "0 a/x ACCEPTED 1 0",
                        "0 a ACCEPTED 1 0",
                        "10 - FAULT 0 1",
                        "1000 - OVER 0 1",
                        "2500 a ACCEPTED 1 0",
                        "5000 a ACCEPTED 1 0"))
                .containsExactly("x: an outage outlasted its fault by 4.00 leases");
    }

    @Test
    void digestsAreComparedWithinACycleOnly() {
        assertThat(violations("0 a CYCLE 0 7 x", "1 b CYCLE 0 7 x", "2 a CYCLE 0 8 y", "3 c CYCLE 0 7 z"))
                .containsExactly("digests differ at cycle 7: a has x, c has z");
    }

    @Test
    void anOutageMayLastAsLongAsItsFaultAndThreeLeasesMore() {
        assertThat(violations("0 a ACCEPTED 1 0", "10 - FAULT 0 1", "9000 - OVER 0 1", "12000 b ACCEPTED 2 0"))
                .isEmpty();
        assertThat(violations("0 a ACCEPTED 1 0", "10 - FAULT 0 1", "9000 - OVER 0 1", "12010 b ACCEPTED 2 0"))
                .containsExactly("an outage outlasted its fault by 3.01 leases");
    }

    @Test
    void overlappingFaultsExcuseAnOutageUntilTheLastIsOver() {
        assertThat(violations(
                        "0 a ACCEPTED 1 0",
                        "10 - FAULT 0 1",
                        "20 - FAULT 0 2",
                        "30 - OVER 0 1",
                        "9000 - OVER 0 2",
                        "9500 b ACCEPTED 2 0"))
                .isEmpty();
    }

    @Test
    void aLaterFaultDoesNotExcuseWhatCameBeforeIt() {
        assertThat(violations("0 a ACCEPTED 1 0", "4000 - FAULT 0 1", "4100 - OVER 0 1", "4200 b ACCEPTED 2 0"))
                .containsExactly("an outage outlasted its fault by 4.00 leases");
    }

    @Test
    void anOutageThatNeverEndsCountsAndRefusedWritesDoNotEndIt() {
        assertThat(violations("0 a ACCEPTED 2 0", "2500 b REFUSED 1 0", "5000 a CYCLE 0 1 x"))
                .containsExactly("an outage outlasted its fault by 5.00 leases");
    }

    @Test
    void outagesCountFromWhenTheNewClusterHasSettled() {
        assertThat(violations("0 a ACCEPTED 1 0", "5000 b ACCEPTED 2 0", "5010 - SETTLED 0 0", "9000 c ACCEPTED 3 0"))
                .containsExactly("an outage outlasted its fault by 4.00 leases");
    }

    @Test
    void aLongOutageIsLeftOutOfTheUntimedViolations() {
        assertThat(judge("0 a ACCEPTED 1 0", "9000 a ACCEPTED 1 0").untimedViolations())
                .isEmpty();
    }

    @Test
    void onlyANodeThatIsBeingRemovedMayGiveUp() {
        assertThat(violations(
                        "0 a DISMISSED 0 0", "1 a FAILED 0 0 removed", "2 a LISTENING 0 0", "3 a FAILED 0 0 disk"))
                .containsExactly("a gave up: disk");
    }

    @Test
    void aCrashAndAClusterThatNeverRecoversAreViolations() {
        assertThat(violations("0 a CRASHED 0 1", "1 - STUCK 0 0 a leader"))
                .containsExactly("a exited with status 1", "waited in vain for a leader");
    }

    @Test
    void theTimelineSetsAViolationAmongWhatLedToIt() {
        Judgement judgement =
                judge("0 a ELECTED 1 0", "1 a VALID 1 900", "10 - FAULT 0 1 freeze a", "500 b VALID 2 950");

        assertThat(Timeline.of(judgement, LocalTime.NOON))
                .containsExactly(
                        "12:00:00.000  a    LEADS with token 1",
                        "12:00:00.010  -    FAULT 1: freeze a",
                        "12:00:00.500  !!   overlap: b led with token 2 while a still had 400.000 ms of token 1",
                        "12:00:00.900  a    may no longer act on token 1",
                        "12:00:00.950  b    may no longer act on token 2");
    }
}
