package io.evenkeel.state;

/** The cluster versions that this release can run. Format 1 had no number, and counts as 1. */
public final class Versions {
    public static final int CURRENT = 2;

    private Versions() {}
}
