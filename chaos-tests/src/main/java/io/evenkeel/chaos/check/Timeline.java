package io.evenkeel.chaos.check;

import io.evenkeel.chaos.history.Event;
import java.time.Duration;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A judged history as a person reads it: a line for each thing that matters, with violations marked {@code !!}. */
public final class Timeline {
    private record Line(long nanos, String who, String text) {}

    private Timeline() {}

    /** The time of day at which the monotonic clock read zero lines the timeline up with the nodes' logs. */
    public static List<String> of(Judgement judgement, LocalTime atZero) {
        List<Line> lines = new ArrayList<>();
        judgement.jobsWorthReading().forEach(job -> addLines(job, lines));
        judgement.violations().forEach(violation -> lines.add(new Line(violation.nanos(), "!!", violation.text())));
        return lines.stream()
                .filter(line -> !line.text().isEmpty())
                .sorted(Comparator.comparingLong(Line::nanos))
                .map(line -> String.format(
                        Locale.ROOT,
                        "%1$tT.%1$tL  %2$-3s  %3$s",
                        atZero.plusNanos(line.nanos()),
                        line.who(),
                        line.text()))
                .toList();
    }

    private static void addLines(JobHistory job, List<Line> lines) {
        job.events().forEach(event -> lines.add(new Line(event.nanos(), event.source(), job.named(describe(event)))));
        for (Turn turn : job.turns()) {
            lines.add(
                    new Line(turn.untilNanos(), turn.node(), job.named("may no longer act on token " + turn.token())));
        }
        for (Outage outage : job.outages()) {
            String text = "writes resume after %d ms, at most %d of them in a row with no fault"
                    .formatted(millis(outage.untilNanos() - outage.fromNanos()), millis(outage.unexcusedNanos()));
            lines.add(new Line(outage.untilNanos(), Event.HARNESS, job.named(text)));
        }
    }

    /** Empty for what is too frequent to read, or is told as a violation. */
    private static String describe(Event event) {
        return switch (event.kind()) {
            case LISTENING -> "listens";
            case ELECTED -> "LEADS with token " + event.token();
            case STALLED -> "has checked its lease, and waits to be frozen";
            case WOKE -> "wakes, and isValid() is " + event.text();
            case INTENDED -> "is to hand over (" + event.text() + ")";
            case RAFT_MOVED -> "has taken over Raft";
            case DRAINING -> "drains";
            case REVOKED -> "is told that it no longer leads";
            case REFUSED -> "has a write with token " + event.token() + " refused";
            case FAILED -> "stops: " + event.text();
            case SETTLED -> "the new cluster has settled";
            case FAULT -> "FAULT " + event.number() + ": " + event.text();
            case OVER -> "fault " + event.number() + " is over";
            case AIMED -> "the next fault is aimed at " + event.text();
            case JOBS_LEFT -> "has only " + event.number() + " named jobs left in its state";
            case HUNG -> "resigns, and will not stop";
            case NOTE, MOVES -> event.text();
            case VALID, STOPPED, RELEASING, CYCLE, HEALTH, MEMBERS, ACCEPTED, DISMISSED, CRASHED, STUCK -> "";
        };
    }

    private static long millis(long nanos) {
        return Duration.ofNanos(nanos).toMillis();
    }
}
