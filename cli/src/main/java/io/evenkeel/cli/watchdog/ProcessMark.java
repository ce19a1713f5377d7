package io.evenkeel.cli.watchdog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * A number that a watchdog and all its descendants carry as their soft limit on file locks. Linux does not enforce that
 * limit, shows it to everyone, and passes it on through fork, exec, setsid and a cleared environment alike.
 *
 * <p>The high bits name the owner, a command of one data directory, so that a restarted node knows what its last run
 * left. The low bits tell that owner's watchdogs apart.
 */
public record ProcessMark(long value) {
    /** Defines {@code locks VALUE}. The option is -x in bash, and -w in dash. */
    static final String SHELL_FUNCTION = "locks() { ulimit -S -x \"$1\" || ulimit -S -w \"$1\"; } 2>/dev/null\n";

    private static final int OWNER_BITS = 40;
    private static final int WATCHDOG_BITS = 20;
    // Far above any limit that somebody would choose.
    private static final long BASE = 1L << (OWNER_BITS + WATCHDOG_BITS);

    /** A mark for the first watchdog of a command. The caller holds the lock on the directory. */
    public static ProcessMark create(Path dataDir, String commandName) throws IOException {
        // The path alone may be the same in a container, whose processes we can see.
        Object inode = Files.readAttributes(dataDir, BasicFileAttributes.class).fileKey();
        String owner = dataDir.toRealPath() + "\0" + inode + "\0" + commandName;
        long hash = UUID.nameUUIDFromBytes(owner.getBytes(UTF_8)).getMostSignificantBits() >>> (Long.SIZE - OWNER_BITS);
        return new ProcessMark(BASE | (hash << WATCHDOG_BITS) | new SecureRandom().nextInt(1 << WATCHDOG_BITS));
    }

    /** The mark for the watchdog that replaces this one's. */
    public ProcessMark next() {
        long low = (1L << WATCHDOG_BITS) - 1;
        return new ProcessMark((value & ~low) | ((value + 1) & low));
    }

    boolean is(long limit) {
        return limit == value;
    }

    /** Whether a limit is the mark of another watchdog of the same owner. */
    boolean isSiblingOf(long limit) {
        return limit != value && limit >> WATCHDOG_BITS == value >> WATCHDOG_BITS;
    }

    /** The program, run with this mark where the system allows it. */
    public List<String> applyTo(List<String> program) {
        if (!ProcessTable.EXISTS) {
            return program;
        }
        List<String> words = new ArrayList<>(
                List.of("/bin/sh", "-c", SHELL_FUNCTION + "locks \"$0\"; exec \"$@\"", Long.toString(value)));
        words.addAll(program);
        return words;
    }

    public boolean isOn(long pid) {
        ProcessTable.Entry entry = ProcessTable.find(pid);
        return entry != null && is(entry.lockLimit());
    }
}
