package io.evenkeel.internal.protocol.sim;

/** An invariant that did not hold. */
final class Violation extends AssertionError {
    private static final long serialVersionUID = 1L;

    Violation(String invariant, String detail) {
        super("[" + invariant + "] " + detail);
    }
}
