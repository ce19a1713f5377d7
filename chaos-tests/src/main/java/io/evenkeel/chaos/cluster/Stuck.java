package io.evenkeel.chaos.cluster;

/** Something that had to happen in the end did not. The journal has it on record. */
public final class Stuck extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Stuck(String message) {
        super(message);
    }
}
