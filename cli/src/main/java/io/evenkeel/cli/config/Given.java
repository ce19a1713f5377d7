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
record Given(String key, String value, String origin) {
    /** Throws a SettingException that names the origin, if the key is unknown or the value is bad. */
    static Given checked(String spelling, String value, String origin) {
        Given given = new Given(Keys.find(spelling).orElse(spelling), value, origin);
        try {
            Settings.defaults(NodeSettings.ALL).with(Map.of(given.key, value));
        } catch (SettingException e) {
            throw given.blame(e);
        }
        return given;
    }

    SettingException blame(SettingException fault) {
        return origin.isEmpty() ? fault : new SettingException(origin, String.valueOf(fault.getMessage()));
    }
}
