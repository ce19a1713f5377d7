package io.evenkeel.cli.terminal;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Numbers, names and times as people read them, the same in every locale. */
public final class Formats {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssXXX", Locale.ROOT);

    private Formats() {}

    public static String decimal(double value, int places) {
        return String.format(Locale.ROOT, "%." + places + "f", value);
    }

    /** A working figure of unknown scale: about three digits, and no trailing zeros. */
    public static String figure(double value) {
        double size = Math.abs(value);
        String text = decimal(value, size < 1 ? 3 : size < 10 ? 2 : 1).replaceAll("\\.?0*$", "");
        return text.equals("-0") ? "0" : text;
    }

    /** As in {@code cluster average 41.2, threshold 2.5}, in name order. */
    public static String figures(Map<String, Double> figures) {
        return new TreeMap<>(figures)
                .entrySet().stream()
                        .map(entry -> spaced(entry.getKey()) + " " + figure(entry.getValue()))
                        .collect(joining(", "));
    }

    /** As in {@code a=1, b=2}, in key order. */
    public static String assignments(Map<String, String> settings) {
        return new TreeMap<>(settings).entrySet().stream().map(Object::toString).collect(joining(", "));
    }

    public static String spaced(String name) {
        return name.replace('_', ' ');
    }

    public static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    /** The first few of {@code total} names, as in {@code a, b, c and 997 more}. */
    public static String some(List<String> names, int total) {
        List<String> shown = names.subList(0, Math.min(3, names.size()));
        String rest = total > shown.size() ? String.format(Locale.ROOT, " and %,d more", total - shown.size()) : "";
        return String.join(", ", shown) + rest;
    }

    /** Local time, with its offset. */
    public static String time(long epochMillis) {
        return TIME.format(Instant.ofEpochMilli(epochMillis).atZone(ZoneId.systemDefault()));
    }
}
