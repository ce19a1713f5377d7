package io.evenkeel.cli.config;

import com.google.common.base.CharMatcher;
import io.evenkeel.internal.config.NodeSettings;
import io.evenkeel.state.settings.Setting;
import io.evenkeel.state.settings.Settings;
import java.util.Locale;
import java.util.Optional;

/** Keys as people spell them: {@code data-dir}, {@code data_dir}, {@code dataDir} and {@code DATA_DIR} are one key. */
final class KeySpellings {
    private static final CharMatcher SEPARATORS = CharMatcher.anyOf("._- ");

    private KeySpellings() {}

    /** The declared key that has the same letters and digits. */
    static Optional<String> find(String spelling) {
        String letters = lettersOf(spelling);
        String dashed = Settings.keyFor(spelling);
        for (Setting<?> setting : NodeSettings.ALL) {
            String key = setting.key();
            if (!setting.isFamily() && letters.equals(lettersOf(key))) {
                return Optional.of(key);
            }
            if (setting.isFamily()
                    && dashed.length() > key.length()
                    && dashed.replace('.', '-').startsWith(key.replace('.', '-'))) {
                return Optional.of(key + dashed.substring(key.length()));
            }
        }
        return Optional.empty();
    }

    /** Whether other keys lie under this one, as {@code tls.dir} does under {@code tls}. */
    static boolean isSection(String spelling) {
        String letters = lettersOf(spelling);
        for (Setting<?> setting : NodeSettings.ALL) {
            String key = setting.key();
            for (int dot = key.indexOf('.'); dot >= 0; dot = key.indexOf('.', dot + 1)) {
                if (letters.equals(lettersOf(key.substring(0, dot)))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static String lettersOf(String key) {
        return SEPARATORS.removeFrom(key).toLowerCase(Locale.ROOT);
    }
}
