package io.evenkeel.cli.terminal;

import java.util.logging.LogManager;

/** Sets up the log on standard error. Must run before any logger is made. {@code -D} flags take precedence. */
public final class Logging {
    private Logging() {}

    public static void configure(boolean verbose) {
        set("defaultLogLevel", verbose ? "info" : "off");
        set("log.io.evenkeel", verbose ? "debug" : "info");
        set("showDateTime", "true");
        set("dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
        set("showThreadName", Boolean.toString(verbose));
        set("showLogName", Boolean.toString(verbose));
        if (!verbose) {
            // gRPC writes to the JDK's log.
            LogManager.getLogManager().reset();
        }
    }

    private static void set(String key, String value) {
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + key, value);
    }
}
