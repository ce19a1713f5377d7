package io.evenkeel.internal.ratis.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file of one number and its complement. */
final class CheckedNumber {
    static final long NONE = -1;

    private static final int BYTES = 2 * Long.BYTES;

    private CheckedNumber() {}

    /** {@link #NONE} if the file is missing or damaged. */
    static long read(Path file) throws IOException {
        if (!Files.isRegularFile(file) || Files.size(file) != BYTES) {
            return NONE;
        }
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
        long number = bytes.getLong();
        return bytes.getLong() == ~number ? number : NONE;
    }

    static byte[] bytes(long number) {
        return ByteBuffer.allocate(BYTES).putLong(number).putLong(~number).array();
    }
}
