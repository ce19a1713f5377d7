package io.evenkeel.cli.trace;

import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Checks that rows run oldest first, and measures how far apart they are. */
public final class RowOrder {
    /** A stretch of time with no rows, and the time of the row after it. */
    public record Jump(String end, double seconds) {}

    /** A step this many times the usual one means that rows are absent. */
    private static final double JUMP_FACTOR = 3;

    private @Nullable RowTime previous;
    private double lastStepSeconds;
    private double totalSeconds;
    private double setBackSeconds;
    private long steps;
    private long movingSteps;
    private Jump longest = new Jump("", 0);
    private double travel;
    private double otherTravel;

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
                setBackSeconds += rowTime.maySetBackSeconds();
            }
            if (step > longest.seconds()) {
                longest = new Jump(rowTime.text(), step);
            }
            travel += Math.abs(rowTime.seconds() - previous.seconds());
            otherTravel += Math.abs(rowTime.otherReading() - previous.otherReading());
            lastStepSeconds = step > 0 ? step : lastStepSeconds;
            totalSeconds += step;
            steps++;
            movingSteps += step > 0 ? 1 : 0;
        }
        previous = rowTime;
    }

    @Nullable
    RowTime last() {
        return previous;
    }

    double setBackSeconds() {
        return setBackSeconds;
    }

    /** How far the times have moved, either way, by one reading. The wrong reading of a date leaps by months. */
    double travel(boolean byOtherReading) {
        return byOtherReading ? otherTravel : travel;
    }

    /** Leaves out the longest jump, if there is one. */
    public OptionalDouble meanStepSeconds() {
        if (longestJump().isPresent()) {
            return OptionalDouble.of((totalSeconds - longest.seconds()) / (steps - 1));
        }
        return steps == 0 ? OptionalDouble.empty() : OptionalDouble.of(totalSeconds / steps);
    }

    public Optional<Jump> longestJump() {
        boolean standsOut = movingSteps > 1
                && longest.seconds() >= JUMP_FACTOR * (totalSeconds - longest.seconds()) / (movingSteps - 1);
        return standsOut ? Optional.of(longest) : Optional.empty();
    }
}
