package io.evenkeel.client.internal;

import java.util.regex.Pattern;

/** What a reader or an operator may give as the name of a job. */
public final class JobNames {
    public static final String DEFAULT = "default";

    private static final int MAX_LENGTH = 63;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]*");

    private JobNames() {}

    /** Returns the name, or throws IllegalArgumentException with the rule. */
    public static String check(String name) {
        if (name.length() <= MAX_LENGTH && NAME.matcher(name).matches()) {
            return name;
        }
        String shown = name.length() > MAX_LENGTH ? name.substring(0, MAX_LENGTH) + "..." : name;
        throw new IllegalArgumentException("'" + shown.replaceAll("[^ -~]", "?") + "' cannot name a job; use up to "
                + MAX_LENGTH + " letters, digits, '.', '_' and '-', beginning with a letter or digit");
    }
}
