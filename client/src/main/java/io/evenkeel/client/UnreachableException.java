package io.evenkeel.client;

/** No endpoint answered. The message is one line that says what happened at each. */
public final class UnreachableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UnreachableException(String message) {
        super(message);
    }
}
