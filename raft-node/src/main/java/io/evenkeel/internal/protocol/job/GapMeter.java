package io.evenkeel.internal.protocol.job;

import io.evenkeel.internal.protocol.Step;
import io.evenkeel.proto.internal.Gap;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Remembers when the default job was last known to be led, so that its next holder can say how long the gap was. */
public final class GapMeter {
    private @Nullable Long startedNanos;
    private @Nullable Long ledNanos;

    /** Notes when the job's holder last asked this node to extend its lease, if that is another process. */
    public void observe(long now, Optional<Long> heardNanos) {
        if (startedNanos == null) {
            startedNanos = now;
        }
        heardNanos.ifPresent(this::ledUntil);
    }

    void ledUntil(long nanos) {
        ledNanos = ledNanos == null ? nanos : Step.later(ledNanos, nanos);
    }

    /** A predecessor that passes the job knows better, for it may have gone on extending its session for others. */
    void passedAt(long nanos) {
        ledNanos = nanos;
    }

    Gap until(long now) {
        long sinceNanos = ledNanos == null ? Objects.requireNonNull(startedNanos) : ledNanos;
        return Gap.newBuilder()
                .setMicros((now - sinceNanos) / 1_000)
                .setAtLeast(ledNanos == null)
                .build();
    }
}
