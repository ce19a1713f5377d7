package io.evenkeel.chaos.process;

/** The signals that a child can be sent, by the names that {@code kill} knows. */
public enum Signal {
    KILL,
    TERM,
    STOP,
    CONT
}
