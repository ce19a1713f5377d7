package io.evenkeel.cli.watchdog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Carries variables past the watchdog to the command under other names: those that every JVM obeys, as the watchdog
 * needs no agent or large heap, and those that the shell which marks the watchdog would drop or reset.
 */
public final class HiddenVariables {
    private static final Set<String> NAMES = Set.of(
            "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "IFS", "OPTIND", "PS1", "PS2", "SHELLOPTS");
    private static final String HIDDEN = "EVENKEEL_HIDDEN_";

    private HiddenVariables() {}

    public static void hide(Map<String, String> environment) {
        for (String name : List.copyOf(environment.keySet())) {
            if (NAMES.contains(name) || !name.matches("[A-Za-z_]\\w*")) {
                rename(environment, name, HIDDEN + HexFormat.of().formatHex(name.getBytes(UTF_8)));
            }
        }
    }

    static void restore(Map<String, String> environment) {
        for (String name : List.copyOf(environment.keySet())) {
            if (name.startsWith(HIDDEN)) {
                rename(environment, name, new String(HexFormat.of().parseHex(name.substring(HIDDEN.length())), UTF_8));
            }
        }
    }

    private static void rename(Map<String, String> environment, String from, String to) {
        String value = environment.remove(from);
        if (value != null) {
            environment.put(to, value);
        }
    }
}
