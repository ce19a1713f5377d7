package io.evenkeel.cli.watchdog;

import io.evenkeel.cli.watchdog.Message.Kind;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** The watchdog's process. It serves one node for turn after turn, and ends when that node and its command have. */
public final class Watchdog {
    private static final int SELF_TEST_POLLS = 2_000;

    private Watchdog() {}

    /** The arguments are the node's socket, the lease in nanoseconds, the mark that this process has, and the command. */
    public static void main(String[] args) throws IOException, InterruptedException {
        // A supervisor may send SIGTERM to every process at once, and this one has to be the last to go.
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(done::join, "evenkeel-watchdog-stay"));
        try (MessageSocket node = new MessageSocket(SocketChannel.open(UnixDomainSocketAddress.of(args[0])))) {
            ProcessMark mark = new ProcessMark(Long.parseLong(args[2]));
            try (GuardShell shell = new GuardShell(mark, () -> node.send(Message.of(Kind.SHELL_REPLACED, 0)))) {
                ProcessBuilder command = Programs.inOwnSession(List.of(args).subList(3, args.length));
                HiddenVariables.restore(command.inheritIO().environment());
                selfTest(shell, mark);
                serve(node, command, Long.parseLong(args[1]), shell, mark);
            } catch (IOException e) {
                node.send(new Message(Kind.FAILED, 0, String.valueOf(e.getMessage())));
            }
        } finally {
            done.complete(true);
        }
    }

    /** Shows that a group can be made, seen and killed here, and loads the code that a deadline will need. */
    private static void selfTest(GuardShell shell, ProcessMark mark) throws IOException, InterruptedException {
        Process standIn =
                Programs.inOwnSession(List.of("/bin/sh", "-c", "read -r line")).start();
        ProcessTree processes = new ProcessTree(mark::is, standIn.pid(), shell);
        for (int polls = 0; !(shell.send("0", standIn.pid()) && processes.isRunning()); polls++) {
            if (polls == SELF_TEST_POLLS || !standIn.isAlive()) {
                standIn.destroyForcibly();
                throw new IOException("a process that it started got no process group of its own");
            }
            Thread.sleep(5);
        }
        processes.kill();
        standIn.waitFor();
        processes.awaitGone();
    }

    private static void serve(
            MessageSocket node, ProcessBuilder command, long leaseNanos, GuardShell shell, ProcessMark mark)
            throws IOException, InterruptedException {
        BlockingQueue<Message> inbox = new LinkedBlockingQueue<>();
        daemon("node", () -> {
            Message message;
            do {
                message = node.receive();
                inbox.add(message);
            } while (message.kind() != Kind.CLOSED);
        });
        node.send(Message.of(Kind.READY, 0));
        for (Message message = inbox.take(); message.kind() != Kind.CLOSED; message = inbox.take()) {
            if (message.kind() == Kind.START
                    && !new TurnSupervisor(message.token(), command, leaseNanos, node, inbox, shell, mark).run()) {
                return;
            }
        }
    }

    static void daemon(String job, Runnable work) {
        Thread thread = new Thread(work, "evenkeel-watchdog-".concat(job));
        thread.setDaemon(true);
        thread.start();
    }
}
