package io.evenkeel.chaos.cluster;

import java.util.Map;

/** The code that a node runs, and the settings that are deployed with it. */
public record Release(String classPath, Map<String, String> settings) {
    public static final Release THIS = new Release(System.getProperty("java.class.path"), Map.of());
}
