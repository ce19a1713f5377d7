package io.evenkeel.internal.protocol.schedule;

import java.util.function.LongUnaryOperator;

/** When one task fires. */
public sealed interface Trigger {
    long NEVER = Long.MAX_VALUE;

    /** The first firing of a job that has never been led. */
    long first(long now);

    /** The first firing after a time, which every node works out alike. */
    long firstAfter(long millis);

    /** The firing that follows one whose run ended at that time. */
    long following(long firing, long endMillis);

    /** The last firing up to the horizon, given one that is not after it. */
    long latest(long firing, long horizonMillis);

    /** Fixed times, such as cron's. The function gives the first one after its argument, or {@link #NEVER}. */
    record Timetable(LongUnaryOperator next) implements Trigger {
        @Override
        public long first(long now) {
            return firstAfter(now);
        }

        @Override
        public long firstAfter(long millis) {
            return next.applyAsLong(millis);
        }

        @Override
        public long following(long firing, long endMillis) {
            return firstAfter(firing);
        }

        /** By halving, since a cluster that was down for a month can have missed millions. */
        @Override
        public long latest(long firing, long horizonMillis) {
            long found = firing;
            long limit = horizonMillis;
            while (found < limit) {
                long middle = found + (limit - found) / 2;
                long later = firstAfter(middle);
                if (later <= horizonMillis) {
                    found = later;
                } else {
                    limit = middle;
                }
            }
            return found;
        }
    }

    /** A period, counted from one firing or else from the end of its run. */
    record Interval(long periodMillis, boolean fromEnd, long notBeforeMillis) implements Trigger {
        @Override
        public long first(long now) {
            return Math.max(now, notBeforeMillis);
        }

        @Override
        public long firstAfter(long millis) {
            return first((Math.floorDiv(millis, periodMillis) + 1) * periodMillis);
        }

        @Override
        public long following(long firing, long endMillis) {
            return (fromEnd ? Math.max(firing, endMillis) : firing) + periodMillis;
        }

        @Override
        public long latest(long firing, long horizonMillis) {
            return fromEnd ? firing : horizonMillis - (horizonMillis - firing) % periodMillis;
        }
    }
}
