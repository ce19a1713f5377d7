package io.evenkeel.client;

/**
 * No endpoint answered. The message is one line that says what happened at each. A watcher also gets one if the client
 * cannot load a class; the cause is then the {@link LinkageError}.
 */
public final class UnreachableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UnreachableException(String message) {
        super(message);
    }

    UnreachableException(LinkageError cause) {
        super("the client cannot run on this class path: " + cause, cause);
    }
}
