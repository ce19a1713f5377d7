package io.evenkeel.cli.terminal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** A command was well formed but did not succeed: exit code 1. The message is one line that names the cause. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Failure(String message) {
        super(message);
    }

    public Failure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** The JDK's commonest file errors give the path alone as their message. */
    public static String describe(@Nullable IOException problem) {
        String message = problem == null ? "input or output failed" : String.valueOf(problem.getMessage());
        if (problem instanceof NoSuchFileException) {
            return message + ": no such file or directory";
        }
        if (problem instanceof FileAlreadyExistsException) {
            return message + ": already exists";
        }
        return problem instanceof AccessDeniedException ? message + ": permission denied" : message;
    }
}
