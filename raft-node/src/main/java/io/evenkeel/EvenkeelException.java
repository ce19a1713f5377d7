package io.evenkeel;

import org.jspecify.annotations.Nullable;

/** A node could not start, or cannot go on. The message is one line that names the cause. */
public final class EvenkeelException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public EvenkeelException(String message) {
        super(message);
    }

    public EvenkeelException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
