package io.evenkeel.cli.trace;

/**
 * A row's time, in seconds. Text such as 01/02/2024 or 1,500 has two readings, and both are kept: rows are replayed in
 * file order, so time only has to confirm that order and label the output.
 *
 * @param maySetBackSeconds how far this kind of clock jumps back in the normal way, as at the end of summer time
 */
public record RowTime(String text, double seconds, double otherReading, double maySetBackSeconds) {
    double reading(boolean other) {
        return other ? otherReading : seconds;
    }

    /** The shortest step forward by either reading. Negative only if both go back. */
    double secondsSince(RowTime earlier) {
        double step = seconds - earlier.seconds;
        double other = otherReading - earlier.otherReading;
        return step >= 0 && other >= 0 ? Math.min(step, other) : Math.max(step, other);
    }
}
