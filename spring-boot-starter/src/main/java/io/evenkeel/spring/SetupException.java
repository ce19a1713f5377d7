package io.evenkeel.spring;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** A property or a method that keeps the application from starting. The message says what to do. */
final class SetupException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    SetupException(String message) {
        this(message, null);
    }

    SetupException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Has Boot print the message in place of a stack trace. */
    static final class Analyzer extends AbstractFailureAnalyzer<SetupException> {
        @Override
        protected FailureAnalysis analyze(Throwable failure, SetupException cause) {
            return new FailureAnalysis(cause.getMessage(), null, cause);
        }
    }
}
