package io.evenkeel.cli.trace;

import io.evenkeel.state.log.Limits;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the time column of one file: a count of seconds, a Unix time, a date and time, or a time of day. */
final class TimeParser {
    private static final int MAX_LENGTH = 64;
    private static final double HOUR = 3_600;
    private static final double DAY = 86_400;
    private static final Pattern POINT_DECIMAL =
            Pattern.compile("-?(\\d+|\\d{1,3}(,\\d{3})+)(\\.\\d+)?(e\\+?\\d\\d?)?");
    private static final Pattern COMMA_DECIMAL =
            Pattern.compile("-?(\\d+|\\d{1,3}(\\.\\d{3})+)(,\\d+)?(e\\+?\\d\\d?)?");
    private static final Pattern CLOCK =
            Pattern.compile("(?<date>.*?)[t ,_]*(?<![\\d:])(?<hour>\\d\\d?):(?<minute>\\d\\d)"
                    + "(:(?<second>\\d\\d([.,]\\d+)?))? ?(?<half>[ap]m)? ?(?<utc>z|utc|gmt)?"
                    + "(?<offset>[+-]\\d\\d(:?\\d\\d)?)?( [a-z]{3,5}|\\[.*])?");
    private static final List<DateTimeFormatter> DATES = Stream.of(
                    "uuuu-M-d",
                    "d-M-uuuu",
                    "M-d-uuuu",
                    "d-M-uu",
                    "M-d-uu",
                    "d-MMM-uuuu",
                    "d-MMM-uu",
                    "MMM-d-uuuu",
                    "d-MMMM-uuuu",
                    "MMMM-d-uuuu")
            .map(pattern -> new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT))
            .toList();

    private String lastDateText = "";
    private List<LocalDate> lastDates = List.of();

    RowTime parse(String text) {
        try {
            if (text.length() > MAX_LENGTH) {
                throw new DateTimeException("too long");
            }
            String lower = text.toLowerCase(Locale.ROOT);
            return lower.contains(":") ? timestamp(text, lower) : numberOrDate(text, lower);
        } catch (DateTimeException e) {
            String found = text.isEmpty() ? "the time is missing" : "'" + Limits.clip(text) + "' is not a time";
            throw new IllegalArgumentException(
                    found + "; write seconds, or a timestamp such as 2025-03-01 14:30:00", e);
        }
    }

    private RowTime numberOrDate(String text, String lower) {
        String number = (lower.endsWith("s") ? lower.substring(0, lower.length() - 1) : lower).replace(" ", "");
        List<Double> readings = new ArrayList<>();
        if (POINT_DECIMAL.matcher(number).matches()) {
            readings.add(inSeconds(number.replace(",", "")));
        }
        if (COMMA_DECIMAL.matcher(number).matches()) {
            readings.add(inSeconds(number.replace(".", "").replace(',', '.')));
        }
        return readings.isEmpty()
                ? onDate(text, lower, 0, 0)
                : new RowTime(text, readings.get(0), readings.get(readings.size() - 1), 0);
    }

    /** A number too large to be Unix seconds is in milliseconds, microseconds or nanoseconds. */
    private static double inSeconds(String number) {
        double value = Double.parseDouble(number);
        while (value > 1e11) {
            value /= 1_000;
        }
        return value;
    }

    private RowTime timestamp(String text, String lower) {
        Matcher parts = CLOCK.matcher(lower);
        if (!parts.matches()) {
            throw new DateTimeException("no time of day");
        }
        int hour = Integer.parseInt(parts.group("hour"));
        if (parts.group("half") != null) {
            hour = hour % 12 + (parts.group("half").equals("pm") ? 12 : 0);
        }
        double seconds =
                LocalTime.of(hour, Integer.parseInt(parts.group("minute"))).toSecondOfDay()
                        + Double.parseDouble(Objects.requireNonNullElse(parts.group("second"), "0")
                                .replace(',', '.'));
        String offset = parts.group("offset");
        seconds -= offset == null ? 0 : ZoneOffset.of(offset).getTotalSeconds();
        if (parts.group("date").isEmpty()) {
            return new RowTime(text, seconds, seconds, DAY);
        }
        return onDate(text, parts.group("date"), seconds, offset == null && parts.group("utc") == null ? HOUR : 0);
    }

    private RowTime onDate(String text, String dateText, double secondsIntoDay, double maySetBack) {
        if (!dateText.equals(lastDateText)) {
            lastDates = dates(dateText.replaceAll("[-/., ]+", "-").replaceAll("-$", ""));
            lastDateText = dateText;
        }
        if (lastDates.isEmpty()) {
            throw new DateTimeException("no date");
        }
        return new RowTime(
                text,
                lastDates.get(0).toEpochDay() * DAY + secondsIntoDay,
                lastDates.get(lastDates.size() - 1).toEpochDay() * DAY + secondsIntoDay,
                maySetBack);
    }

    private static List<LocalDate> dates(String dashed) {
        List<LocalDate> readings = new ArrayList<>();
        for (DateTimeFormatter format : DATES) {
            try {
                readings.add(LocalDate.parse(dashed, format));
            } catch (DateTimeException notThisSpelling) {
                // Every spelling is tried, since two of them may fit.
            }
        }
        return readings;
    }
}
