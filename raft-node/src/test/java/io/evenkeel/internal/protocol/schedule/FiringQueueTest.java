package io.evenkeel.internal.protocol.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.internal.protocol.schedule.FiringQueue.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class FiringQueueTest {
    private static final long SECOND = 1_000;
    private static final long HOUR = 3_600 * SECOND;

    @Test
    void newJobBeginsWithTheNextFiringNotTheLast() {
        Job job = new Job(10_500, cron(SECOND));

        job.leadUntil(12_500);

        assertThat(job.firings(0)).containsExactly(11_000L, 12_000L);
    }

    @Test
    void noFiringIsSkippedOrRepeatedAcrossHandOversBetweenClocksThatDiffer() {
        for (int seed = 0; seed < 300; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            Job job = new Job(HOUR + 1, cron(SECOND), cron(7 * SECOND));
            for (int turn = 0; turn < 20; turn++) {
                job.runMillis = random.nextLong(450);
                job.leadUntil(job.now + random.nextLong(10 * SECOND));
                job.handOver(random.nextLong(4 * SECOND), random.nextLong(-30 * SECOND, 30 * SECOND));
            }
            job.runMillis = 0;
            long end = job.now + 100 * SECOND;
            job.leadUntil(end + 1);

            assertThat(job.firings(0)).as("seed %d", seed).isEqualTo(multiples(SECOND, HOUR, end));
            assertThat(job.firings(1)).as("seed %d", seed).isEqualTo(multiples(7 * SECOND, HOUR, end));
            assertThat(job.runs).as("seed %d", seed).noneMatch(Run::mayBeRepeat);
        }
    }

    @Test
    void slowFirstRunOnTheSuccessorSkipsNoneOfTheBacklog() {
        Job job = new Job(500, cron(SECOND));
        job.leadUntil(1_500);
        job.handOver(3_000, 0);

        job.runMillis = 1_800;
        job.leadUntil(4_501);
        job.runMillis = 0;
        job.leadUntil(7_500);

        assertThat(job.firings(0)).isEqualTo(multiples(SECOND, 0, 7_000));
    }

    @Test
    void afterACrashOnlyTheLatestFiringRunsAndMayBeARepeat() {
        Job job = new Job(500, cron(SECOND));
        job.leadUntil(2_500);
        job.crash(3_000);

        job.leadUntil(6_500);

        assertThat(job.firings(0)).containsExactly(1_000L, 2_000L, 5_000L, 6_000L);
        assertThat(job.runs).extracting(Run::mayBeRepeat).containsExactly(false, false, true, false);
    }

    @Test
    void firingThatWasInHandAtACrashRunsAgainThoughAnotherTaskHasFiredSince() {
        Job job = new Job(HOUR - 500, cron(HOUR), cron(SECOND));
        job.crash(10 * SECOND);

        job.leadUntil(HOUR + 9_600);

        assertThat(job.runs).containsExactly(new Run(HOUR, List.of(0), true), new Run(HOUR + 9_000, List.of(1), true));
    }

    @Test
    void firingThatIsKnownToBeDoneDoesNotRunAgainAfterACrash() {
        Job job = new Job(HOUR - 500, cron(HOUR));
        job.leadUntil(HOUR + 500);
        job.crash(2 * SECOND);

        job.leadUntil(2 * HOUR - 1);

        assertThat(job.firings(0)).containsExactly(HOUR);
    }

    @Test
    void doubtOutlivesAHandOverThatComesBeforeTheFiringHasRun() {
        Job job = new Job(HOUR - 500, cron(HOUR));
        job.crash(2 * SECOND);
        job.handOver(100, 0);

        job.leadUntil(HOUR + 5 * SECOND);

        assertThat(job.runs).containsExactly(new Run(HOUR, List.of(0), true));
    }

    @Test
    void taskThatOverrunsBuildsUpNoBacklog() {
        Job job = new Job(500, cron(SECOND));
        job.runMillis = 2_500;

        job.leadUntil(11_001);

        assertThat(job.firings(0)).containsExactly(1_000L, 3_000L, 6_000L, 8_000L, 11_000L);
    }

    @Test
    void clusterThatWasStoppedForAMonthRunsOneFiringAndFindsItQuickly() {
        AtomicInteger asked = new AtomicInteger();
        Job job = new Job(500, new Trigger.Timetable(after -> {
            asked.incrementAndGet();
            return cron(SECOND).firstAfter(after);
        }));
        job.handOver(720 * HOUR, 0);

        job.leadUntil(720 * HOUR + 900);

        assertThat(job.firings(0)).containsExactly(720 * HOUR);
        assertThat(asked).hasValueLessThan(100);
    }

    @Test
    void taskThatADeployAddsDoesNotRunForATimeBeforeTheHandOver() {
        FiringQueue old = new FiringQueue(List.of(cron(24 * HOUR)), null, HOUR);
        Progress left = old.progress(5 * HOUR + 500, true);

        FiringQueue deployed = new FiringQueue(List.of(cron(24 * HOUR), cron(HOUR)), left, 5 * HOUR + 600);

        assertThat(deployed.due(5 * HOUR + 600)).isEmpty();
        assertThat(deployed.nextMillis()).isEqualTo(6 * HOUR);
    }

    @Test
    void rateBeginsAtOnceAndKeepsItsPhaseAcrossAHandOver() {
        Job job = new Job(250, new Trigger.Interval(SECOND, false, 0));
        job.runMillis = 100;
        job.leadUntil(1_500);
        job.handOver(2_000, 0);

        job.leadUntil(4_500);

        assertThat(job.firings(0)).containsExactly(250L, 1_250L, 2_250L, 3_250L, 4_250L);
    }

    @Test
    void delayCountsFromTheEndOfTheLastRunOnAnyNode() {
        Job job = new Job(250, new Trigger.Interval(SECOND, true, 0));
        job.runMillis = 300;
        job.leadUntil(1_000);
        job.handOver(100, 0);
        job.leadUntil(2_000);
        job.crash(100);

        job.leadUntil(3_000);

        assertThat(job.firings(0)).containsExactly(250L, 1_550L, 2_850L);
    }

    @Test
    void longDelayThatSharesAJobIsNotStarvedByFrequentMoves() {
        Job job = new Job(250, new Trigger.Interval(60 * SECOND, true, 0), cron(SECOND));

        while (job.now < 200 * SECOND) {
            job.leadUntil(job.now + 7 * SECOND);
            job.handOver(100, 0);
        }

        assertThat(job.firings(0)).containsExactly(250L, 60_000L, 120_000L, 180_000L);
    }

    @Test
    void intervalWaitsForItsInitialDelay() {
        Job job = new Job(250, new Trigger.Interval(SECOND, false, 5_100));
        job.leadUntil(2_000);
        job.handOver(100, 0);

        job.leadUntil(6_500);

        assertThat(job.firings(0)).containsExactly(5_100L, 6_100L);
    }

    @Test
    void timetableThatHasEndedNeverFires() {
        Job job = new Job(500, new Trigger.Timetable(after -> after < SECOND ? SECOND : Trigger.NEVER));
        job.leadUntil(5_000);
        job.handOver(100, 0);

        job.leadUntil(HOUR);

        assertThat(job.firings(0)).containsExactly(SECOND);
    }

    @Test
    void progressFromAClockThatWasFarAheadIsNotWaitedFor() {
        assertThat(new FiringQueue(List.of(cron(SECOND)), new Progress(HOUR, true), 0).isFarAheadOf(0))
                .isFalse();
        assertThat(new FiringQueue(List.of(cron(SECOND)), new Progress(4 * HOUR, true), 0).isFarAheadOf(0))
                .isTrue();
    }

    private static Trigger cron(long periodMillis) {
        return new Trigger.Timetable(after -> (after / periodMillis + 1) * periodMillis);
    }

    private static List<Long> multiples(long periodMillis, long after, long through) {
        return LongStream.rangeClosed(after / periodMillis + 1, through / periodMillis)
                .map(count -> count * periodMillis)
                .boxed()
                .toList();
    }

    /** One job as its leaders see it in turn. The time is that of the present leader's clock. */
    private static final class Job {
        final List<Run> runs = new ArrayList<>();
        long now;
        long runMillis;

        private final List<Trigger> triggers;
        private FiringQueue queue;
        private long mark;
        private long clockErrorMillis;

        Job(long now, Trigger... triggers) {
            this.now = now;
            this.triggers = List.of(triggers);
            elect(null);
        }

        /** Begins no run at that time or later. */
        void leadUntil(long end) {
            while (now < end) {
                Optional<Run> due = queue.due(now);
                if (due.isEmpty()) {
                    now = Math.min(end, queue.nextMillis());
                    continue;
                }
                runs.add(due.get());
                now += runMillis * due.get().tasks().size();
                queue.finished(due.get(), now);
                mark = queue.progress(now, false).toMark();
            }
        }

        void handOver(long gapMillis, long successorsErrorMillis) {
            mark = queue.progress(now, true).toMark();
            now += gapMillis + successorsErrorMillis - clockErrorMillis;
            clockErrorMillis = successorsErrorMillis;
            elect(Progress.ofMark(mark, false));
        }

        void crash(long gapMillis) {
            now += gapMillis;
            elect(Progress.ofMark(mark, false));
        }

        List<Long> firings(int task) {
            return runs.stream()
                    .filter(run -> run.tasks().contains(task))
                    .map(Run::firingMillis)
                    .toList();
        }

        private void elect(@Nullable Progress inherited) {
            queue = new FiringQueue(triggers, inherited, now);
            mark = queue.progress(now, false).toMark();
        }
    }
}
