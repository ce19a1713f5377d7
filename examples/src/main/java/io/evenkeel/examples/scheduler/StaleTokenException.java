package io.evenkeel.examples.scheduler;

/** The database has seen a later leader, and wrote nothing. */
public final class StaleTokenException extends Exception {
    private static final long serialVersionUID = 1L;

    StaleTokenException(long token) {
        super("token " + token + " is older than one that the database has seen");
    }
}
