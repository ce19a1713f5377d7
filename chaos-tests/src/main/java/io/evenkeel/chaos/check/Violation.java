package io.evenkeel.chaos.check;

import java.util.Locale;

/** A broken promise, and when it was broken. */
public record Violation(long nanos, String text) {
    static Violation at(long nanos, String format, Object... arguments) {
        return new Violation(nanos, String.format(Locale.ROOT, format, arguments));
    }
}
