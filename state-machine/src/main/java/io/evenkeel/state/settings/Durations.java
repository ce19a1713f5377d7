package io.evenkeel.state.settings;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write them: {@code 400ms}, {@code 1.5s}, {@code 2 min}. */
public final class Durations {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)\\s*([a-z]*)");

    private Durations() {}

    public static Duration parse(String text) {
        Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a duration; write it like 500ms, 2s or 5m");
        }
        BigDecimal amount = new BigDecimal(parts.group(1));
        long unitMillis = switch (parts.group(2)) {
            case "ms", "millis", "milliseconds" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> 1_000;
            case "m", "min", "mins", "minute", "minutes" -> 60_000;
            case "h", "hour", "hours" -> 3_600_000;
            default -> 0;
        };
        if (unitMillis == 0 && amount.signum() != 0) {
            throw new IllegalArgumentException("'" + text + "' needs a unit: ms, s, m or h");
        }
        return Duration.ofMillis(amount.multiply(BigDecimal.valueOf(unitMillis)).longValue());
    }

    public static String format(Duration duration) {
        long millis = duration.toMillis();
        if (millis % 1_000 != 0) {
            return millis + "ms";
        }
        if (millis == 0 || millis % 60_000 != 0) {
            return millis / 1_000 + "s";
        }
        return millis % 3_600_000 == 0 ? millis / 3_600_000 + "h" : millis / 60_000 + "m";
    }
}
