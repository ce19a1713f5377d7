package io.evenkeel;

import io.evenkeel.internal.config.NodeSettings;
import io.evenkeel.state.settings.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One setting that the builder takes, for a framework that binds or documents them.
 *
 * @param key one that ends in a dot stands for a family, such as {@code load.weights.}
 * @param type Boolean, Long, Double or Duration where the default is one; otherwise String
 * @param range the values allowed, in words
 */
public record SettingInfo(String key, Class<?> type, Optional<String> defaultValue, String range, String help) {
    private static final List<Class<?>> TYPES = List.of(Boolean.class, Long.class, Double.class, Duration.class);

    public static List<SettingInfo> all() {
        return NodeSettings.ALL.stream().map(SettingInfo::of).toList();
    }

    private static SettingInfo of(Setting<?> setting) {
        Optional<String> defaultValue = Optional.ofNullable(setting.defaultText());
        Class<?> type = defaultValue
                .<Class<?>>map(text -> setting.parser().apply(text).getClass())
                .filter(TYPES::contains)
                .orElse(String.class);
        return new SettingInfo(setting.key(), type, defaultValue, setting.range(), setting.help());
    }
}
