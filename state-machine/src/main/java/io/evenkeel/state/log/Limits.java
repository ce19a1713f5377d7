package io.evenkeel.state.log;

import java.util.regex.Pattern;

/** The bounds on what the log may put into the replicated state. */
public final class Limits {
    public static final int MAX_MEMBERS = 30;
    public static final int MAX_NAMED_JOBS = 10_000;
    public static final String TOO_MANY_JOBS = "a cluster has at most " + MAX_NAMED_JOBS + " named jobs";
    public static final int MAX_ID_LENGTH = 63;
    public static final int MAX_TEXT_LENGTH = 200;

    /** Room for the longest host name and a port. */
    public static final int MAX_ADDRESS_LENGTH = 300;

    public static final int MAX_HISTORY = 100;
    public static final long MAX_LEASE_MILLIS = 24 * 3_600_000L;

    /** The largest floor that a grant may ask for. It leaves room for every token that can follow. */
    public static final long MAX_MIN_TOKEN = 1L << 62;

    private static final Pattern ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]*");
    private static final String ELLIPSIS = "...";

    private Limits() {}

    public static boolean isValidId(String id) {
        return id.length() <= MAX_ID_LENGTH && ID.matcher(id).matches();
    }

    /** The text on one line and within {@link #MAX_TEXT_LENGTH}. Clipping twice changes nothing more. */
    public static String clip(String text) {
        boolean tooLong = text.length() > MAX_TEXT_LENGTH;
        String kept = tooLong ? text.substring(0, MAX_TEXT_LENGTH - ELLIPSIS.length()) : text;
        StringBuilder clipped = new StringBuilder(kept.length());
        kept.codePoints().forEach(point -> clipped.appendCodePoint(isPrintable(point) ? point : ' '));
        return tooLong ? clipped + ELLIPSIS : clipped.toString();
    }

    /** Within 0 to 1, and never NaN. */
    public static double priority(double declared) {
        return declared > 0 ? Math.min(1, declared) : 0;
    }

    public static boolean isValidAddress(String address) {
        return address.length() <= MAX_ADDRESS_LENGTH && address.codePoints().allMatch(Limits::isPrintable);
    }

    // Fixed ranges, since Character.getType follows each JDK's Unicode version and this text is replicated.
    private static boolean isPrintable(int point) {
        boolean breaksLineOrDirection = (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
        boolean halfAPair = point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
        return !Character.isISOControl(point) && !breaksLineOrDirection && !halfAPair;
    }
}
