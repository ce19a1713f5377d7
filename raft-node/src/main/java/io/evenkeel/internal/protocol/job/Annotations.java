package io.evenkeel.internal.protocol.job;

import io.evenkeel.internal.protocol.RetryTimer;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.proto.internal.Annotate;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Gap;
import io.evenkeel.proto.internal.JobState;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gets what a holder has to say of its grant into the log. */
final class Annotations {
    private final RetryTimer retry = new RetryTimer();
    private final BatchTimer marks;
    private @Nullable Gap gap;
    private @Nullable Long mark;
    private long serial;
    private boolean logged;

    Annotations(BatchTimer marks) {
        this.marks = marks;
    }

    void setGap(Gap measured) {
        gap = measured;
    }

    void setMark(long value) {
        mark = value;
    }

    Optional<Long> mark() {
        return Optional.ofNullable(mark);
    }

    /** Whether the last step found nothing to say. */
    boolean areLogged() {
        return logged;
    }

    void step(Step step, JobState job, boolean awaitsRun) {
        if (job.getAnnotations() > 0) {
            gap = null;
        }
        boolean urgent = gap != null || (job.hasIntent() && job.getIntent().getAwaitsRun() != awaitsRun);
        boolean marked = mark != null && !(job.hasMark() && job.getMark() == mark);
        logged = !urgent && !marked;
        long leadNanos = step.timing.roundLeadNanos();
        boolean due = urgent
                ? retry.fireIfDue(step, step.timing.extendNanos())
                : marked && marks.fireIfDue(step, leadNanos / 2, retry, 3 * leadNanos);
        if (!due) {
            return;
        }
        Annotate.Builder note = Annotate.newBuilder()
                .setNode(step.self.id())
                .setProcess(step.self.process())
                .setJob(job.getName())
                .setToken(job.getToken())
                .setSerial(++serial)
                .setAwaitsRun(awaitsRun);
        mark().ifPresent(note::setMark);
        Optional.ofNullable(gap).ifPresent(note::setGap);
        if (urgent) {
            step.propose(Command.newBuilder().setAnnotate(note));
        } else {
            step.proposeSoon(Command.newBuilder().setAnnotate(note));
        }
    }
}
