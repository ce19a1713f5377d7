package io.evenkeel.benchmarks.report;

/** Something that a measurement needs is not on this machine. That is reported, and is no failure. */
public final class Missing extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Missing(String what) {
        super(what);
    }
}
