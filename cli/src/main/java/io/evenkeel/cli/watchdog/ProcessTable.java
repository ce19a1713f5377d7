package io.evenkeel.cli.watchdog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Linux's list of processes. Unlike a signal, it tells a live process from a dead one that nobody has reaped, as is
 * usual in a container, and it finds those that have made a group of their own, as under {@code timeout}.
 */
final class ProcessTable {
    // Fields of /proc/PID/stat, counted from the one after the name.
    private static final int STATE = 0;
    private static final int GROUP = 2;
    private static final int SESSION = 3;
    private static final int THREADS = 17;

    private static final File PROC = new File("/proc");
    static final boolean EXISTS = new File(PROC, "self/stat").exists();

    record Member(long pid, long group) {}

    private ProcessTable() {}

    /** The live processes of a session; none where there is no such table. */
    static List<Member> session(long id) throws IOException {
        String[] names = EXISTS ? PROC.list() : new String[0];
        if (names == null) {
            throw new IOException("cannot list /proc");
        }
        String wanted = Long.toString(id);
        byte[] buffer = new byte[1_024];
        List<Member> members = new ArrayList<>();
        for (String name : names) {
            String stat = Character.isDigit(name.charAt(0)) ? statOf(name, buffer) : "";
            if (stat.contains(wanted)) {
                // The name comes before the fields, in brackets, and may hold anything.
                String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", THREADS + 2);
                if (fields[SESSION].equals(wanted) && isAlive(fields)) {
                    members.add(new Member(Long.parseLong(name), Long.parseLong(fields[GROUP])));
                }
            }
        }
        return members;
    }

    /** A process whose first thread has ended shows as a zombie while its others run on. */
    private static boolean isAlive(String[] fields) {
        return !"ZX".contains(fields[STATE]) || Long.parseLong(fields[THREADS]) > 1;
    }

    private static String statOf(String pid, byte[] buffer) {
        try (InputStream stat = new FileInputStream(new File(new File(PROC, pid), "stat"))) {
            return new String(buffer, 0, stat.readNBytes(buffer, 0, buffer.length), ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }
}
