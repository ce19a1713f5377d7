package io.evenkeel.cli.trace;

import com.google.common.base.CharMatcher;
import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.state.log.Limits;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the load cells of one trace, and watches for fractions that would pass for an idle cluster. */
public final class LoadParser {
    /** What a cell without a percent sign means. */
    public enum Scale {
        PERCENT,
        FRACTION
    }

    private static final Set<String> MISSING =
            Set.of("", "-", "\u2013", "\u2014", "nan", "na", "n/a", "#n/a", "null", "none", "undefined", "no data");

    /** A rate that is worked out from counters, as Prometheus's are, strays a little past either end. */
    private static final double OVERSHOOT = 0.01;

    private static final CharMatcher DECIMAL = CharMatcher.anyOf("0123456789.eE+-");

    private final @Nullable Scale scale;
    private long clamped;
    private double largest;
    private boolean sawPercentSign;
    private boolean sawLoad;

    LoadParser(@Nullable Scale scale) {
        this.scale = scale;
    }

    public static void requireLoad(String name, double value) {
        if (!(value >= 0 && value <= 100)) {
            throw new IllegalArgumentException(name + ": " + value + " is out of range; use 0 to 100");
        }
    }

    static boolean isMissing(String cell) {
        return MISSING.contains(cell.toLowerCase(Locale.ROOT));
    }

    static boolean isNumber(String cell) {
        return !Double.isNaN(number(cell));
    }

    /** Unscaled and unchecked; NaN if the cell holds none. */
    static double number(String cell) {
        return numberOrNaN(numberIn(cell));
    }

    /** A node's load, from 0 to 100, or NaN for a missing sample. */
    double ofNode(String node, String cell) {
        double load = parse(node, cell);
        if (!Double.isNaN(load)) {
            sawLoad = true;
            sawPercentSign |= cell.endsWith("%");
            largest = Math.max(largest, load);
        }
        return load;
    }

    double ofLeading(String cell) {
        return parse(TraceHeader.LEADER_COST, cell);
    }

    /** What was done to loads that were not quite in range, if there were any. */
    Optional<String> adjustment() {
        return clamped == 0
                ? Optional.empty()
                : Optional.of(
                        Formats.count(clamped, "load") + " less than a point out of range, and taken as 0 or 100");
    }

    private static String numberIn(String cell) {
        // A load is at most 100, so a comma in one can only be a decimal comma.
        return (cell.endsWith("%") ? cell.substring(0, cell.length() - 1).strip() : cell).replace(',', '.');
    }

    private double parse(String owner, String cell) {
        boolean isPercent = cell.endsWith("%");
        String number = numberIn(cell);
        double value = numberOrNaN(number);
        if (Double.isNaN(value)) {
            if (isMissing(cell)) {
                return Double.NaN;
            }
            throw new IllegalArgumentException(Limits.clip(owner) + ": '" + Limits.clip(cell)
                    + "' is not a load; write a number from 0 to 100, or leave the cell empty");
        }
        boolean isFraction = scale == Scale.FRACTION && !isPercent;
        double full = isFraction ? 1 : 100;
        if (value <= -OVERSHOOT * full || value >= (1 + OVERSHOOT) * full) {
            String range = isFraction ? "0 to 1 under --scale fraction" : "0 to 100";
            throw new IllegalArgumentException(
                    Limits.clip(owner) + ": " + Limits.clip(cell) + " is out of range; loads run from " + range);
        }
        if (value < 0 || value > full) {
            clamped++;
            return value < 0 ? 0 : 100;
        }
        // Scaled as text, so that 0.57 gives exactly what 57 does.
        return isFraction ? new BigDecimal(number).scaleByPowerOfTen(2).doubleValue() : value;
    }

    /** What is wrong with the loads as a whole, if anything. */
    @Nullable
    String doubt() {
        if (!sawLoad) {
            return "there are no loads under the header";
        }
        if (scale == null && !sawPercentSign && largest > 0 && largest < 1 + OVERSHOOT) {
            return "every load is between 0 and 1; give --scale fraction if 1 means fully busy,"
                    + " or --scale percent if the nodes really were idle";
        }
        return null;
    }

    private static double numberOrNaN(String text) {
        // Java's parser would also take 5d, 0x1p3 and Infinity.
        try {
            return !text.isEmpty() && DECIMAL.matchesAllOf(text) ? Double.parseDouble(text) : Double.NaN;
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }
}
