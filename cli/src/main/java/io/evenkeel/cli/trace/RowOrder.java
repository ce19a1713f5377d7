package io.evenkeel.cli.trace;

import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Checks that rows run oldest first, and measures how far apart they are. */
final class RowOrder {
    private @Nullable RowTime previous;
    private double lastStepSeconds;
    private double totalSeconds;
    private long steps;

    void next(RowTime rowTime) {
        if (previous != null) {
            double step = rowTime.secondsSince(previous);
            if (step < 0) {
                step += rowTime.maySetBackSeconds();
                // A clock that was set back still moves on by about one row.
                if (step < 0 || step > 2 * lastStepSeconds || lastStepSeconds == 0) {
                    throw new IllegalArgumentException(
                            "time goes back from " + previous.text() + " to " + rowTime.text() + "; sort oldest first");
                }
            }
            lastStepSeconds = step > 0 ? step : lastStepSeconds;
            totalSeconds += step;
            steps++;
        }
        previous = rowTime;
    }

    OptionalDouble meanStepSeconds() {
        return steps == 0 ? OptionalDouble.empty() : OptionalDouble.of(totalSeconds / steps);
    }
}
