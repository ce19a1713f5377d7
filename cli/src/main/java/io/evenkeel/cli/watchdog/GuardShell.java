package io.evenkeel.cli.watchdog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;

/**
 * A shell that kills the command if the watchdog dies or, on Linux, lets a deadline pass. It also signals process groups
 * for the watchdog, so that a kill needs no new process on a machine that may have no room for one. It is replaced when
 * it is found dead or stopped.
 */
final class GuardShell implements ProcessTree.GroupSignals, AutoCloseable {
    private static final long NANOS_PER_HUNDREDTH = 10_000_000;
    private static final long ANSWER_POLL_NANOS = 200_000;
    private static final int MAX_REPLACEMENTS = 3;

    private final ProcessBuilder builder;
    private final Runnable onReplaced;
    private Process shell;
    // What a replacement has to be told.
    private String guardOrder = "";
    private String deadlineOrder = "";

    GuardShell(ProcessMark mark, Runnable onReplaced) throws IOException {
        for (String tool : ProcessTable.EXISTS ? List.of("grep", "sleep") : List.<String>of()) {
            if (Programs.find(tool).isEmpty()) {
                throw new IOException("it needs " + tool + " on the PATH");
            }
        }
        String markArgument = ProcessTable.EXISTS ? Long.toString(mark.value()) : "";
        this.builder = new ProcessBuilder("/bin/sh", "-c", script(), "lease-guard", markArgument);
        builder.redirectError(ProcessBuilder.Redirect.DISCARD)
                .environment()
                .keySet()
                .retainAll(List.of("PATH"));
        this.onReplaced = onReplaced;
        this.shell = builder.start();
    }

    /** Signals a group through a shell that is started for the purpose. */
    static boolean sendOnce(String signal, long group) throws IOException {
        Process kill = new ProcessBuilder("/bin/sh", "-c", "kill -s \"$0\" -- \"-$1\"", signal, Long.toString(group))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        return kill.onExit().join().exitValue() == 0;
    }

    @Override
    public synchronized boolean send(String signal, long group) throws IOException {
        return order(String.join(" ", "signal", signal, Long.toString(group)), true);
    }

    /** Names the command's session, in which the shell also kills what has lost the mark. */
    synchronized void guard(long session) throws IOException {
        guardOrder = "guard ".concat(Long.toString(session));
        order(guardOrder, false);
    }

    /** Has the shell kill the command at this {@link System#nanoTime()}, unless it is told another time by then. */
    synchronized void killAt(long nanos) throws IOException {
        if (ProcessTable.EXISTS) {
            // The shell's clock is read first, so that a pause between the two readings gives it no extra time.
            long hundredths = uptimeHundredths() + (nanos - System.nanoTime()) / NANOS_PER_HUNDREDTH;
            deadlineOrder = "until ".concat(Long.toString(hundredths));
        }
        order(deadlineOrder, false);
    }

    /** Ends the guard. Once this returns, the shell will kill nothing on account of the turn that is over. */
    synchronized void release() throws IOException {
        guardOrder = "";
        deadlineOrder = "";
        order("release", true);
    }

    @Override
    public synchronized void close() throws IOException {
        shell.getOutputStream().close();
    }

    /** Returns whether the answer, if one is awaited, tells of success. */
    private boolean order(String line, boolean answered) throws IOException {
        for (int replacements = 0; replacements < MAX_REPLACEMENTS; replacements++) {
            if (isWorking() && write(line)) {
                String status = answered ? answer() : "0";
                if (!status.isEmpty()) {
                    return status.equals("0");
                }
            }
            // Through its handle, since closing its input would tell it to kill the command.
            shell.toHandle().destroyForcibly();
            shell = builder.start();
            write(String.join("\n", guardOrder, deadlineOrder));
            onReplaced.run();
        }
        throw new IOException("its guard shell does not stay running");
    }

    private boolean write(String line) {
        try {
            shell.outputWriter(US_ASCII).append(line).append('\n').flush();
            return true;
        } catch (IOException gone) {
            return false;
        }
    }

    /** Empty if the shell will give none. */
    private String answer() throws IOException {
        BufferedReader answers = shell.inputReader(US_ASCII);
        while (!answers.ready()) {
            if (!isWorking()) {
                return "";
            }
            LockSupport.parkNanos(ANSWER_POLL_NANOS);
        }
        return Objects.requireNonNullElse(answers.readLine(), "");
    }

    private boolean isWorking() {
        ProcessTable.Entry entry = ProcessTable.find(shell.pid());
        return shell.isAlive() && (entry == null || !entry.stopped());
    }

    private static long uptimeHundredths() throws IOException {
        try (BufferedReader uptime = new BufferedReader(new FileReader("/proc/uptime", US_ASCII), 64)) {
            return Long.parseLong(uptime.readLine().split(" ", 2)[0].replace(".", ""));
        }
    }

    private static String script() throws IOException {
        try (InputStream file = Objects.requireNonNull(GuardShell.class.getResourceAsStream("guard.sh"))) {
            // The text shows in ps, so it goes without its comments.
            String code = new String(file.readAllBytes(), US_ASCII).replaceAll("(?m)^ *(#.*\n)?", "");
            return ProcessMark.SHELL_FUNCTION.concat(code);
        }
    }
}
