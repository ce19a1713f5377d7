package io.evenkeel.internal.protocol.session;

import io.evenkeel.internal.protocol.Step;
import org.jspecify.annotations.Nullable;

/**
 * How much longer than a lease a session asks for. A holder that is about to be paused, or is short of CPU, should hand
 * over in good order rather than lapse.
 */
final class Grace {
    private static final int QUICK_EXTENSIONS_TO_END = 8;

    private @Nullable Long lastReadingNanos;
    private boolean lastWasLate;
    private int quickExtensions = QUICK_EXTENSIONS_TO_END;

    /** It takes two late extensions in a row, since any hiccup delays one. */
    void extended(Step step, long readingNanos) {
        boolean late = lastReadingNanos != null && step.isPast(lastReadingNanos + step.timing.extendNanos() * 3 / 2);
        if (late && (lastWasLate || quickExtensions < QUICK_EXTENSIONS_TO_END)) {
            quickExtensions = 0;
        } else if (!late) {
            quickExtensions = Math.min(quickExtensions + 1, QUICK_EXTENSIONS_TO_END);
        }
        lastWasLate = late;
        lastReadingNanos = readingNanos;
    }

    long wantedNanos(Step step, long expectedPauseNanos) {
        long forSlowness = quickExtensions < QUICK_EXTENSIONS_TO_END ? step.timing.leaseNanos() : 0;
        return Math.min(step.timing.maxGraceNanos(), Math.max(forSlowness, expectedPauseNanos));
    }
}
