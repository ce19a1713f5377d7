package io.evenkeel.cli.watchdog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Linux's list of processes. Unlike a signal, it tells a live process from a dead one that nobody has reaped, as is
 * usual in a container, and it finds those that have left their group.
 */
public final class ProcessTable {
    // Fields of /proc/PID/stat, counted from the one after the name.
    private static final int STATE = 0;
    private static final int PARENT = 1;
    private static final int GROUP = 2;
    private static final int SESSION = 3;
    private static final int THREADS = 17;
    private static final int START = 19;

    private static final String LOCKS = "Max file locks ";
    private static final int MAX_FILE_BYTES = 2_048;
    // A busy machine always has something new to show.
    private static final int MAX_LISTINGS = 16;
    private static final File PROC = new File("/proc");
    static final boolean EXISTS = new File(PROC, "self/stat").exists();

    /**
     * A live process. Its pid may be used again, but not with the same start.
     *
     * @param lockLimit its soft limit on file locks, or -1 if it has none that we can read
     */
    record Entry(long pid, long parent, long group, long session, long startTicks, boolean stopped, long lockLimit) {}

    private ProcessTable() {}

    /**
     * Every live process; none where there is no such table. One that forks and exits before it is read leaves a child
     * that was not listed, so the listing is repeated until it shows nothing new.
     */
    static List<Entry> all() throws IOException {
        List<Entry> entries = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        boolean foundNew = EXISTS;
        for (int listings = 0; foundNew && listings < MAX_LISTINGS; listings++) {
            String[] names = PROC.list();
            if (names == null) {
                throw new IOException("cannot list /proc");
            }
            foundNew = false;
            // Newest first, as those are the ones that may not last.
            for (int i = names.length - 1; i >= 0; i--) {
                if (Character.isDigit(names[i].charAt(0)) && seen.add(names[i])) {
                    foundNew = true;
                    Entry entry = find(Long.parseLong(names[i]));
                    if (entry != null) {
                        entries.add(entry);
                    }
                }
            }
        }
        return entries;
    }

    /** This process's dead children, less those in its own session: it started them, and wants their exit codes. */
    public static List<Long> deadChildrenOfOtherSessions() {
        Entry self = find(ProcessHandle.current().pid());
        List<Long> dead = new ArrayList<>();
        for (String name : Objects.requireNonNullElse(PROC.list(), new String[0])) {
            String[] fields = Character.isDigit(name.charAt(0)) ? stat(Long.parseLong(name)) : new String[0];
            if (self != null
                    && fields.length > 0
                    && fields[STATE].equals("Z")
                    && Long.parseLong(fields[PARENT]) == self.pid()
                    && Long.parseLong(fields[SESSION]) != self.session()) {
                dead.add(Long.parseLong(name));
            }
        }
        return dead;
    }

    static @Nullable Entry find(long pid) {
        String[] fields = stat(pid);
        if (fields.length == 0) {
            return null;
        }
        // A process whose first thread has ended shows as a zombie while its others run on.
        if ("ZX".contains(fields[STATE]) && Long.parseLong(fields[THREADS]) <= 1) {
            return null;
        }
        return new Entry(
                pid,
                Long.parseLong(fields[PARENT]),
                Long.parseLong(fields[GROUP]),
                Long.parseLong(fields[SESSION]),
                Long.parseLong(fields[START]),
                fields[STATE].equals("T"),
                lockLimit(pid));
    }

    /** None if the process has gone. The name comes before the fields, in brackets, and may hold anything. */
    private static String[] stat(long pid) {
        String stat = read(pid, "stat");
        return stat.isEmpty()
                ? new String[0]
                : stat.substring(stat.lastIndexOf(')') + 2).split(" ", START + 2);
    }

    private static long lockLimit(long pid) {
        String limits = read(pid, "limits");
        int row = limits.indexOf(LOCKS);
        if (row < 0) {
            return -1;
        }
        String soft = limits.substring(row + LOCKS.length()).trim().split(" ", 2)[0];
        return soft.equals("unlimited") ? -1 : Long.parseUnsignedLong(soft);
    }

    private static String read(long pid, String file) {
        byte[] buffer = new byte[MAX_FILE_BYTES];
        try (InputStream in = new FileInputStream(new File(new File(PROC, Long.toString(pid)), file))) {
            return new String(buffer, 0, in.readNBytes(buffer, 0, buffer.length), ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }
}
