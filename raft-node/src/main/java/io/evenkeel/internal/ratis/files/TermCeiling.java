package io.evenkeel.internal.ratis.files;

import io.evenkeel.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A term above every one in which this node has voted or taken entries. A full disk makes Ratis empty its record of the
 * term and the vote. A node that goes on from the ceiling breaks no promise, since it never acts in a lower term again.
 */
final class TermCeiling {
    // So that few elections wait for this file.
    private static final long HEADROOM = 1_000;
    // Where no ceiling was kept: more elections than a century holds, at one a second.
    private static final long LEAP = 1L << 32;

    private final Path file;
    private long ceiling;

    TermCeiling(RaftFiles files) throws IOException {
        this.file = files.group().resolve("term-ceiling");
        this.ceiling = CheckedNumber.read(file);
    }

    void keepAbove(long term) throws IOException {
        if (term >= ceiling) {
            Disk.write(file, CheckedNumber.bytes(term + HEADROOM));
            ceiling = term + HEADROOM;
        }
    }

    /** A ceiling that the log has passed was left behind while a release that keeps none ran here. */
    long unusedTerm(long lastLoggedTerm) {
        return ceiling > lastLoggedTerm ? ceiling : lastLoggedTerm + LEAP;
    }
}
