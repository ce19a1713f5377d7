package io.evenkeel.cli.watchdog;

import java.io.IOException;
import java.util.Optional;

/** A command that was started in a session of its own, with all that it has started in turn. */
public final class ProcessGroup {
    private static final long MAX_POLL_MILLIS = 100;

    private final long id;
    private final Optional<ProcessHandle> first;
    private final Signaller signaller;

    public ProcessGroup(long id, Signaller signaller) {
        this.id = id;
        this.first = ProcessHandle.of(id);
        this.signaller = signaller;
    }

    /** Sends each process one SIGTERM. */
    void terminate() throws IOException {
        if (!signaller.send("TERM", id)) {
            // It has only just begun, and has yet to make its group.
            first.ifPresent(ProcessHandle::destroy);
        }
        for (ProcessTable.Member member : ProcessTable.session(id)) {
            if (member.group() != id) {
                ProcessHandle.of(member.pid()).ifPresent(ProcessHandle::destroy);
            }
        }
    }

    public void kill() throws IOException {
        first.ifPresent(ProcessHandle::destroyForcibly);
        try {
            signaller.send("KILL", id);
        } finally {
            for (ProcessTable.Member member : ProcessTable.session(id)) {
                ProcessHandle.of(member.pid()).ifPresent(ProcessHandle::destroyForcibly);
                // Whatever it has forked since the table was read is in its group.
                if (member.group() != id) {
                    signaller.send("KILL", member.group());
                }
            }
        }
    }

    /** Returns when no process is left. The first must have exited or been killed. */
    public void awaitGone() throws IOException, InterruptedException {
        for (long millis = 1; !isGone(); millis = Math.min(2 * millis, MAX_POLL_MILLIS)) {
            Thread.sleep(millis);
        }
    }

    boolean isRunning() throws IOException {
        return ProcessTable.EXISTS ? !ProcessTable.session(id).isEmpty() : signaller.send("0", id);
    }

    /** A process that forks and exits can slip through one reading of the table, but not past a signal. */
    private boolean isGone() throws IOException {
        return !isRunning() && (!signaller.send("KILL", id) || !isRunning());
    }
}
