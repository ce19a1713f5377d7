package io.evenkeel.cli.run;

import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.watchdog.HiddenVariables;
import io.evenkeel.cli.watchdog.Message;
import io.evenkeel.cli.watchdog.MessageSocket;
import io.evenkeel.cli.watchdog.ProcessMark;
import io.evenkeel.cli.watchdog.Programs;
import io.evenkeel.cli.watchdog.Watchdog;
import io.evenkeel.internal.config.NodeConfig;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A watchdog that is running and ready, as its node sees it.
 *
 * @param marked whether the system let it take the mark
 */
record WatchdogProcess(Process process, MessageSocket socket, ProcessMark mark, boolean marked) {
    // It does next to nothing, so it goes without a compiler, and with the smallest heap that opens our jar.
    private static final List<String> SMALL_JVM =
            List.of("-Xint", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms2m", "-Xmn1m", "-Xmx32m");
    private static final long POLL_MILLIS = 100;
    private static final int MAX_POLLS = 600;

    /** Throws a {@link Failure} that says why a watchdog cannot work here. */
    static WatchdogProcess launch(NodeConfig config, String job, List<String> command, ProcessMark mark) {
        try {
            // Only this user can enter the directory, and it is gone again before any command runs.
            Path directory = Files.createTempDirectory("evenkeel-");
            Path socket = directory.resolve("watchdog");
            try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
                server.bind(UnixDomainSocketAddress.of(socket));
                return meet(start(socket, config, job, command, mark), server, mark);
            } finally {
                Files.deleteIfExists(socket);
                Files.delete(directory);
            }
        } catch (IOException e) {
            throw new Failure("cannot start the watchdog: " + Failure.describe(e), e);
        }
    }

    private static Process start(Path socket, NodeConfig config, String job, List<String> command, ProcessMark mark)
            throws IOException {
        List<String> words = new ArrayList<>();
        words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        words.addAll(SMALL_JVM);
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), Watchdog.class.getName()));
        words.addAll(List.of(
                socket.toString(), Long.toString(config.failoverTimeout().toNanos()), Long.toString(mark.value())));
        words.addAll(command);
        ProcessBuilder builder = Programs.inOwnSession(mark.applyTo(words)).inheritIO();
        HiddenVariables.hide(builder.environment());
        builder.environment().put("EVENKEEL_ID", config.id());
        builder.environment().put("EVENKEEL_JOB", job);
        return builder.start();
    }

    private static WatchdogProcess meet(Process process, ServerSocketChannel server, ProcessMark mark)
            throws IOException {
        try {
            MessageSocket messages = new MessageSocket(accept(process, server));
            Message first = messages.receive();
            if (first.kind() != Message.Kind.READY) {
                messages.close();
                throw new IOException(first.detail().isEmpty() ? "it ended before it was ready" : first.detail());
            }
            return new WatchdogProcess(process, messages, mark, mark.isOn(process.pid()));
        } catch (IOException e) {
            process.destroyForcibly();
            throw e;
        }
    }

    private static SocketChannel accept(Process process, ServerSocketChannel server) throws IOException {
        try (Selector selector = Selector.open()) {
            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            for (int polls = 0; polls < MAX_POLLS && process.isAlive(); polls++) {
                if (selector.select(POLL_MILLIS) > 0) {
                    return server.accept();
                }
            }
        }
        throw new IOException(process.isAlive() ? "it does not answer" : "it exited with code " + process.exitValue());
    }
}
