package io.evenkeel.cli.config;

import io.evenkeel.internal.config.NodeSettings;
import io.evenkeel.state.settings.SettingException;
import io.evenkeel.state.settings.Settings;
import java.util.Map;

/**
 * One setting as a user gave it.
 *
 * @param origin where, for errors to name: a file and line, or a variable; empty for a flag
 */
record SourcedSetting(String key, String value, String origin) {
    /** Throws a SettingException that names the origin, if the key is unknown or the value is bad. */
    static SourcedSetting checked(String spelling, String value, String origin) {
        SourcedSetting setting = new SourcedSetting(KeySpellings.find(spelling).orElse(spelling), value, origin);
        try {
            Settings.defaults(NodeSettings.ALL).with(Map.of(setting.key, value));
        } catch (SettingException e) {
            throw setting.blame(e);
        }
        return setting;
    }

    SettingException blame(SettingException fault) {
        return origin.isEmpty() ? fault : new SettingException(origin, String.valueOf(fault.getMessage()));
    }
}
