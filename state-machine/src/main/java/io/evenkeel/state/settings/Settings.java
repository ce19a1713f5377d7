package io.evenkeel.state.settings;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Checked values for a list of declared settings. Immutable. */
public final class Settings {
    private static final int MAX_KEY_LENGTH = 128;

    /** A value in its one spelling, parsed once, since a node reads some at every step. */
    private record Value<T>(Setting<T> setting, String text, T parsed) {}

    private final int version;
    private final List<Setting<?>> declared;
    private final SortedMap<String, String> given;
    private final Map<String, Value<?>> values;
    private final SortedMap<String, String> effective;

    private Settings(
            int version,
            List<Setting<?>> declared,
            SortedMap<String, String> given,
            Map<String, Value<?>> values,
            SortedMap<String, String> effective) {
        this.version = version;
        this.declared = declared;
        this.given = Collections.unmodifiableSortedMap(given);
        this.values = Map.copyOf(values);
        this.effective = Collections.unmodifiableSortedMap(effective);
    }

    /** The defaults of the newest cluster version. */
    public static Settings defaults(List<Setting<?>> declared) {
        return defaults(declared, Integer.MAX_VALUE);
    }

    /** These values, with the settings and defaults that an earlier cluster version has. */
    public Settings under(int earlier) {
        return defaults(
                        declared.stream()
                                .filter(setting -> setting.since() <= earlier)
                                .toList(),
                        earlier)
                .with(given);
    }

    /** The cluster version. Arithmetic that differs between versions asks here which to use. */
    public int version() {
        return version;
    }

    public boolean declares(String key) {
        return declared.stream().anyMatch(setting -> setting.covers(key));
    }

    public List<Setting<?>> declared() {
        return declared;
    }

    private static Settings defaults(List<Setting<?>> declared, int version) {
        Map<String, Value<?>> values = new TreeMap<>();
        SortedMap<String, String> effective = new TreeMap<>();
        for (Setting<?> setting : declared) {
            String defaultText = setting.defaultUnder(version);
            if (defaultText != null) {
                Value<?> value = parse(setting, setting.key(), defaultText);
                values.put(setting.key(), value);
                effective.put(setting.key(), value.text());
            }
        }
        return new Settings(version, List.copyOf(declared), new TreeMap<>(), values, effective);
    }

    /**
     * These settings with some changed.
     *
     * @throws SettingException for the first key, in key order, that is unknown or has a bad value
     */
    public Settings with(Map<String, String> changes) {
        if (changes.isEmpty()) {
            return this;
        }
        SortedMap<String, String> merged = new TreeMap<>(given);
        Map<String, Value<?>> parsed = new TreeMap<>(values);
        SortedMap<String, String> all = new TreeMap<>(effective);
        new TreeMap<>(changes).forEach((spelling, text) -> {
            String key = keyFor(spelling);
            Value<?> value = parse(declarationOf(key), key, text.strip());
            merged.put(key, value.text());
            parsed.put(key, value);
            all.put(key, value.text());
        });
        return new Settings(version, declared, merged, parsed, all);
    }

    /** Letter case, underscores and white space round a key make no difference. */
    public static String keyFor(String spelling) {
        return spelling.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The declared key that an unknown one was most likely meant for. */
    public String nearest(String key) {
        return declared.stream()
                .map(setting -> setting.isFamily() ? setting.key() + "<name>" : setting.key())
                .min(Comparator.comparingInt(name -> name.endsWith("." + key) ? 0 : editDistance(key, name)))
                .orElseThrow();
    }

    public <T> T get(Setting<T> setting) {
        return find(setting).orElseThrow(() -> new SettingException(setting.key(), "is required"));
    }

    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // The same declaration has the same type.
    public <T> Optional<T> find(Setting<T> setting) {
        Value<?> value = values.get(setting.key());
        if (value != null && value.setting() == setting) {
            return Optional.of((T) value.parsed());
        }
        return Optional.ofNullable(given.getOrDefault(setting.key(), setting.defaultText()))
                .map(setting.parser());
    }

    /** The values given for a family, by the last part of their keys. */
    public <T> SortedMap<String, T> family(Setting<T> family) {
        SortedMap<String, T> members = new TreeMap<>();
        given.forEach((key, text) -> {
            if (key.startsWith(family.key())) {
                members.put(
                        key.substring(family.key().length()), family.parser().apply(text));
            }
        });
        return members;
    }

    /** Only the values that were given, each in its one spelling. */
    public SortedMap<String, String> given() {
        return given;
    }

    /** The values that were given, and the defaults of the rest. */
    public SortedMap<String, String> effective() {
        return effective;
    }

    private Setting<?> declarationOf(String key) {
        if (key.length() > MAX_KEY_LENGTH) {
            throw new SettingException(key.substring(0, 40) + "...", "a key has at most 128 characters");
        }
        for (Setting<?> setting : declared) {
            if (setting.covers(key)) {
                return setting;
            }
        }
        throw new SettingException(key, "unknown setting; did you mean " + nearest(key) + "?");
    }

    private static <T> Value<T> parse(Setting<T> setting, String key, String text) {
        if (text.isEmpty()) {
            throw new SettingException(key, "has no value; use " + setting.range());
        }
        if (text.length() > setting.maxLength()) {
            throw new SettingException(key, "a value has at most " + setting.maxLength() + " characters");
        }
        try {
            String spelling = setting.printer().apply(setting.parser().apply(text));
            return new Value<>(setting, spelling, setting.parser().apply(spelling));
        } catch (IllegalArgumentException e) {
            throw new SettingException(key, String.valueOf(e.getMessage()));
        }
    }

    private static int editDistance(String from, String to) {
        int[] row = new int[to.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, 1 + Math.min(row[j], row[j - 1]));
            }
        }
        return row[to.length()];
    }
}
