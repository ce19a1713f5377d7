package io.evenkeel.state.settings;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a setting. Files, variables, flags, the builder and the reference page all come from it.
 *
 * @param key a key that ends in a dot declares a family, such as {@code load.weights.}
 * @param defaultText null if the setting has no default
 * @param range the values allowed, in words
 * @param parser throws IllegalArgumentException with the cause
 * @param printer gives the one spelling of a value, so that equal values compare equal as text
 * @param maxLength of a value, in characters
 * @param since the cluster version that added it
 * @param formerDefaults each held below the cluster version that is its key
 */
public record Setting<T>(
        String key,
        @Nullable String defaultText,
        String range,
        String help,
        Function<String, T> parser,
        Function<T, String> printer,
        int maxLength,
        int since,
        Map<Integer, String> formerDefaults) {
    private static final int USUAL_MAX_LENGTH = 16_384;

    public Setting(
            String key,
            @Nullable String defaultText,
            String range,
            String help,
            Function<String, T> parser,
            Function<T, String> printer) {
        this(key, defaultText, range, help, parser, printer, USUAL_MAX_LENGTH, 0, Map.of());
    }

    public static Setting<Duration> duration(String key, String defaultText, String min, String max, String help) {
        return bounded(key, defaultText, min, max, help, Durations::parse, Durations::format);
    }

    public static Setting<Long> whole(String key, @Nullable String defaultText, long min, long max, String help) {
        return bounded(key, defaultText, "" + min, "" + max, help, Setting::parseWhole, Object::toString);
    }

    public static Setting<Double> number(
            String key, @Nullable String defaultText, double min, double max, String help) {
        return bounded(key, defaultText, print(min), print(max), help, Setting::parseNumber, Setting::print);
    }

    public static Setting<Boolean> flag(String key, boolean defaultValue, String help) {
        return new Setting<>(key, "" + defaultValue, "true, false", help, Setting::parseFlag, Object::toString);
    }

    public static Setting<String> choice(String key, String defaultText, List<String> choices, String help) {
        String range = String.join(", ", choices);
        Function<String, String> parser = text -> {
            String choice = text.toLowerCase(Locale.ROOT).replace('_', '-');
            if (!choices.contains(choice)) {
                throw new IllegalArgumentException("'" + text + "' is not one of " + range);
            }
            return choice;
        };
        return new Setting<>(key, defaultText, range, help, parser, Function.identity());
    }

    public Setting<T> addedIn(int version) {
        return new Setting<>(key, defaultText, range, help, parser, printer, maxLength, version, formerDefaults);
    }

    public Setting<T> withFormerDefaults(Map<Integer, String> byVersionOfChange) {
        return new Setting<>(key, defaultText, range, help, parser, printer, maxLength, since, byVersionOfChange);
    }

    public Setting<T> withMaxLength(int characters) {
        return new Setting<>(key, defaultText, range, help, parser, printer, characters, since, formerDefaults);
    }

    @Nullable
    String defaultUnder(int version) {
        Map.Entry<Integer, String> former = new TreeMap<>(formerDefaults).higherEntry(version);
        return former == null ? defaultText : former.getValue();
    }

    boolean covers(String given) {
        return isFamily() ? given.startsWith(key) && !given.equals(key) : given.equals(key);
    }

    public boolean isFamily() {
        return key.endsWith(".");
    }

    private static <T extends Comparable<T>> Setting<T> bounded(
            String key,
            @Nullable String defaultText,
            String min,
            String max,
            String help,
            Function<String, T> parser,
            Function<T, String> printer) {
        String range = min + " to " + max;
        T low = parser.apply(min);
        T high = parser.apply(max);
        Function<String, T> checked = text -> {
            T value = parser.apply(text);
            if (value.compareTo(low) < 0 || value.compareTo(high) > 0) {
                throw new IllegalArgumentException(text + " is out of range; use " + range);
            }
            return value;
        };
        return new Setting<>(key, defaultText, range, help, checked, printer);
    }

    private static Long parseWhole(String text) {
        try {
            return Long.valueOf(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("'" + text + "' is not a whole number", e);
        }
    }

    private static Double parseNumber(String text) {
        try {
            return new BigDecimal(text).doubleValue();
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("'" + text + "' is not a number; write it like 12 or 0.5", e);
        }
    }

    private static Boolean parseFlag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw new IllegalArgumentException("'" + text + "' is not true or false");
        };
    }

    // Not Double.toString, whose digits differ between JDKs: this text is replicated and hashed.
    private static String print(double value) {
        return new BigDecimal(value)
                .round(new MathContext(12))
                .stripTrailingZeros()
                .toPlainString();
    }
}
