package io.evenkeel.state;

import org.jspecify.annotations.Nullable;

/** A snapshot that cannot be restored. The message is one line and says why. */
public final class SnapshotException extends Exception {
    private static final long serialVersionUID = 1L;

    private final boolean newer;

    private SnapshotException(String message, boolean newer, @Nullable Throwable cause) {
        super(message, cause);
        this.newer = newer;
    }

    public static SnapshotException damaged(String how, @Nullable Throwable cause) {
        return new SnapshotException("the snapshot is damaged: " + how, false, cause);
    }

    static SnapshotException unsupported(String why) {
        return new SnapshotException("the snapshot is another release's: " + why, true, null);
    }

    /** Whether the snapshot is intact, but needs another release. */
    public boolean isFromNewerRelease() {
        return newer;
    }
}
