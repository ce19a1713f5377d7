package io.evenkeel.state.log;

import java.util.regex.Pattern;

/** Why leadership moved, as the history and the commands name it. */
public final class Reasons {
    public static final String FOUNDED = "founded";
    public static final String RECOVERED = "recovered";
    public static final String LOAD = "load";
    public static final String OPERATOR = "operator";
    public static final String RESIGNED = "resigned";
    public static final String WORK_FAILED = "work_failed";
    public static final String INELIGIBLE = "ineligible";
    public static final String SHUTDOWN = "shutdown";
    public static final String REMOVED = "removed";
    public static final String SLOW_COMMITS = "slow_commits";
    public static final String STORAGE_FAILED = "storage_failed";
    public static final String OFFERED = "offered";
    public static final String WITHDRAWN = "withdrawn";
    public static final String TOKENS_RAISED = "tokens_raised";
    public static final String DRAINED = "drained";
    public static final String BALANCE = "balance";
    public static final String FAILOVER = "failover";

    public static final String OTHER = "other";

    private static final Pattern NAME = Pattern.compile("[a-z_]{1,32}");

    private Reasons() {}

    /** Reasons end up as metric labels, so only a plain name is kept. */
    public static String clean(String reason) {
        return NAME.matcher(reason).matches() ? reason : OTHER;
    }

    /** Whether a holder that left for this reason should be passed over for a while. */
    public static boolean backsOff(String reason) {
        return switch (reason) {
            case FAILOVER, RESIGNED, WORK_FAILED, SLOW_COMMITS -> true;
            default -> false;
        };
    }

    /** Whether a move for this reason is never urgent, and so waits for the run in hand. */
    public static boolean waitsForRun(String reason) {
        return switch (reason) {
            case LOAD, BALANCE, OPERATOR, DRAINED -> true;
            default -> false;
        };
    }

    public static String explain(String reason, String holder, String detail) {
        String clause = switch (reason) {
            case FOUNDED -> "The cluster chose its first leader";
            case RECOVERED -> "The cluster was recovered from one survivor";
            case OPERATOR -> "An operator asked " + holder + " to hand over";
            case RESIGNED -> holder + " resigned";
            case WORK_FAILED -> "The leader's work failed on " + holder;
            case INELIGIBLE -> holder + " was no longer eligible to lead";
            case SHUTDOWN -> holder + " was shutting down";
            case REMOVED -> holder + " was being removed from the cluster";
            case SLOW_COMMITS -> holder + " could not keep up with the log";
            case STORAGE_FAILED -> holder + " could no longer use its data directory";
            case OFFERED -> "It was offered for the first time";
            case WITHDRAWN -> holder + " no longer offered to lead it";
            case TOKENS_RAISED -> "A second cluster had issued tokens above that of " + holder;
            case DRAINED -> "An operator drained " + holder;
            case FAILOVER -> "The lease of " + holder + " ran out";
            default -> holder + " gave up leadership (" + reason + ")";
        };
        return detail.isEmpty() ? clause + "." : extend(clause, ": " + Limits.clip(detail));
    }

    /** One sentence made of a sentence and a further clause. */
    public static String extend(String sentence, String clause) {
        return withoutStop(sentence) + withoutStop(clause) + ".";
    }

    private static String withoutStop(String text) {
        return text.endsWith(".") ? text.substring(0, text.length() - 1) : text;
    }
}
