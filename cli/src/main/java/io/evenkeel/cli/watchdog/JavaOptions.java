package io.evenkeel.cli.watchdog;

import java.util.List;
import java.util.Map;

/** Carries the variables that every JVM obeys past the watchdog, which needs no agent or large heap, to the command. */
public final class JavaOptions {
    private static final List<String> NAMES = List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");
    private static final String HIDDEN = "EVENKEEL_HIDDEN_";

    private JavaOptions() {}

    public static void hide(Map<String, String> environment) {
        NAMES.forEach(name -> rename(environment, name, HIDDEN.concat(name)));
    }

    static void restore(Map<String, String> environment) {
        NAMES.forEach(name -> rename(environment, HIDDEN.concat(name), name));
    }

    private static void rename(Map<String, String> environment, String from, String to) {
        String value = environment.remove(from);
        if (value != null) {
            environment.put(to, value);
        }
    }
}
