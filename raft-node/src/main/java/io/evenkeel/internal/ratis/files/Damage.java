package io.evenkeel.internal.ratis.files;

import java.nio.file.Path;

/** A file has lost something that its node may have promised to others. The message names the file. */
public final class Damage extends Exception {
    private static final long serialVersionUID = 1L;

    /** @param what completes a sentence that begins with the file's name */
    public Damage(Path file, String what) {
        super(file + " " + what);
    }
}
