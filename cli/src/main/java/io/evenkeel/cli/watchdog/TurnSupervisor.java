package io.evenkeel.cli.watchdog;

import io.evenkeel.cli.watchdog.Message.Kind;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The watchdog's side of one turn: start the command once there is time for it, and see it gone. */
final class TurnSupervisor {
    private final long token;
    private final ProcessBuilder command;
    private final KillDeadline deadline;
    private final MessageSocket node;
    private final BlockingQueue<Message> inbox;
    private final GuardShell shell;
    private final ProcessMark mark;
    private @Nullable ProcessTree processes;
    private boolean terminated;
    private boolean killed;
    private boolean nodeGone;
    private boolean over;

    TurnSupervisor(
            long token,
            ProcessBuilder command,
            long leaseNanos,
            MessageSocket node,
            BlockingQueue<Message> inbox,
            GuardShell shell,
            ProcessMark mark) {
        this.token = token;
        this.command = command;
        this.deadline = new KillDeadline(leaseNanos, System.nanoTime());
        this.node = node;
        this.inbox = inbox;
        this.shell = shell;
        this.mark = mark;
    }

    /** Returns when no process of the turn is left, with whether the node is still there. */
    boolean run() throws IOException, InterruptedException {
        try {
            supervise();
        } finally {
            // The node and the shell may both have gone, so a failure here must not leave the command running.
            if (!over) {
                kill();
            }
        }
        shell.release();
        node.send(Message.of(Kind.GONE, token));
        return !nodeGone;
    }

    private void supervise() throws IOException, InterruptedException {
        while (!over) {
            long now = System.nanoTime();
            if (deadline.hasPassed(now) && !killed) {
                kill();
                node.send(Message.of(Kind.LAPSED, token));
                continue;
            }
            if (deadline.takeTurnToAsk(now)) {
                node.send(Message.of(Kind.ASK, token));
            }
            Message message = inbox.poll(deadline.quietNanos(now), TimeUnit.NANOSECONDS);
            if (message != null && (message.token() == token || message.kind() == Kind.CLOSED)) {
                obey(message);
            }
        }
    }

    private void obey(Message message) throws IOException {
        switch (message.kind()) {
            case REMAINING -> {
                deadline.answered(message.number(), System.nanoTime());
                if (deadline.holds(System.nanoTime())) {
                    shell.killAt(deadline.backstopNanos());
                }
                if (processes == null && deadline.holds(System.nanoTime())) {
                    start();
                }
            }
            case DRAIN -> terminate();
            case KILL -> kill();
            case CLOSED -> {
                // A dead node releases nothing, so the command may use what is left of the lease to finish.
                nodeGone = true;
                terminate();
            }
            case EXITED -> node.send(message);
            case GONE -> over = true;
            default -> throw new IOException(message.detail());
        }
    }

    private void start() throws IOException {
        command.environment().put("EVENKEEL_TOKEN", Long.toString(token));
        Process first;
        try {
            first = command.start();
        } catch (IOException e) {
            node.send(new Message(Kind.FAILED, token, String.valueOf(e.getMessage())));
            over = true;
            return;
        }
        node.send(Message.of(Kind.STARTED, token, first.pid()));
        ProcessTree started = new ProcessTree(mark::is, first.pid(), shell);
        processes = started;
        shell.guard(first.pid());
        Watchdog.daemon("command", () -> follow(first, started));
    }

    private void follow(Process first, ProcessTree started) {
        try {
            inbox.add(Message.of(Kind.EXITED, token, first.waitFor()));
            started.awaitGone();
            inbox.add(Message.of(Kind.GONE, token));
        } catch (IOException | InterruptedException | RuntimeException e) {
            inbox.add(new Message(Kind.FAILED, token, e.toString()));
        }
    }

    private void terminate() throws IOException {
        if (processes == null) {
            over = true;
        } else if (!terminated) {
            terminated = true;
            processes.terminate();
        }
    }

    private void kill() throws IOException {
        killed = true;
        if (processes == null) {
            over = true;
        } else {
            processes.kill();
        }
    }
}
