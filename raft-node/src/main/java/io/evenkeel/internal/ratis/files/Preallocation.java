package io.evenkeel.internal.ratis.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Gives an open segment its full length, so that later syncs allocate no blocks. Ratis would do it in one write, which
 * Linux caches as a unit and then writes whole at every sync. So Ratis allocates one page, and we add the rest singly.
 */
public final class Preallocation {
    public static final int PAGE_BYTES = 4_096;
    public static final int SEGMENT_BYTES = 16 * PAGE_BYTES;

    private Preallocation() {}

    /** Only for the thread that writes the log. */
    static void fill(Path segment) throws IOException {
        try (FileChannel file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
            for (long end = file.size(); end < SEGMENT_BYTES; ) {
                end += file.write(ByteBuffer.allocate(PAGE_BYTES - (int) (end % PAGE_BYTES)), end);
            }
        }
    }
}
