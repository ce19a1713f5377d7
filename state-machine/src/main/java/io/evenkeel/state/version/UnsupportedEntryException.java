package io.evenkeel.state.version;

/** A committed entry that this release cannot apply. Others may have, so the replica must go no further. */
public final class UnsupportedEntryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** @param why one line, which also says what to do */
    public UnsupportedEntryException(long index, String why) {
        super("cannot apply entry " + index + ": " + why);
    }
}
