package io.evenkeel.chaos.workload;

import io.evenkeel.Leadership;
import io.evenkeel.chaos.history.Event;
import io.evenkeel.chaos.history.Kind;
import java.nio.charset.StandardCharsets;

/** Writes each event to standard output in one system call. Once in the pipe, it survives {@code kill -9}. */
record Reporter(String id, String job) {
    void report(Kind kind, long token) {
        report(kind, token, 0, "");
    }

    void report(Kind kind, long token, long number, String text) {
        write(new Event(System.nanoTime(), id, job, kind, token, number, text));
    }

    /**
     * Asks {@code isValid()}, and has a yes on record before anyone acts on it. The clock is read first, so a pause
     * anywhere in here can only understate how long the lease holds.
     */
    boolean isValid(Leadership turn) {
        long beforeNanos = System.nanoTime();
        if (!turn.isValid()) {
            return false;
        }
        long untilNanos = beforeNanos + turn.remaining().toNanos();
        write(new Event(beforeNanos, id, job, Kind.VALID, turn.token(), untilNanos, ""));
        return true;
    }

    private static void write(Event event) {
        System.out.writeBytes((event.line() + "\n").getBytes(StandardCharsets.UTF_8));
        System.out.flush();
    }
}
