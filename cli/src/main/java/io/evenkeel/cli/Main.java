package io.evenkeel.cli;

import io.evenkeel.cli.terminal.HangUpSignal;
import io.evenkeel.cli.terminal.QueuedOutput;
import io.evenkeel.cli.terminal.StopSignal;
import io.evenkeel.cli.terminal.Terminal;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** The process around a command: its streams, its signals and its exit. */
public final class Main {
    private static final List<String> DAEMONS = List.of("serve", "run");

    private Main() {}

    @SuppressWarnings("DefaultCharset") // A terminal speaks its locale's charset.
    public static void main(String[] args) {
        // Scripts read the output, and the log's times would otherwise be in the locale's digits and calendar.
        Locale.setDefault(Locale.ROOT);
        slimNetty();
        StopSignal signal = new StopSignal();
        int code = 1;
        QueuedOutput log = new QueuedOutput(System.err);
        if (args.length > 0 && DAEMONS.contains(args[0])) {
            slimDaemon();
            System.setErr(new PrintStream(log));
            HangUpSignal.surviveUnlessInTerminal();
        }
        try {
            Terminal terminal = new Terminal(new PrintWriter(System.out), new PrintWriter(System.err), signal::listen);
            code = Commands.execute(terminal, args);
        } finally {
            log.close();
            signal.finished(code);
        }
        System.exit(code);
    }

    /** Keeps out what a node never uses: the data of a thousand locales, and picocli's converters for SQL and dates. */
    public static void slimDaemon() {
        System.getProperties().putIfAbsent("java.locale.providers", "SPI");
        System.getProperties().putIfAbsent("picocli.converters.excludes", "java.sql.*,java.time.*");
    }

    /**
     * Netty would pool megabytes of buffers, look for leaks, and load the flight recorder to find that it is off. Ratis's copy
     * would call {@code sun.misc.Unsafe}, of which JDK 24 and later warn.
     */
    public static void slimNetty() {
        System.getProperties().putIfAbsent("io.grpc.netty.useCustomAllocator", "false");
        System.getProperties().putIfAbsent("io.netty.allocator.type", "unpooled");
        System.getProperties().putIfAbsent("io.netty.leakDetection.level", "disabled");
        System.getProperties().putIfAbsent("io.netty.jfr.enabled", "false");
        System.getProperties().putIfAbsent("org.apache.ratis.thirdparty.io.netty.jfr.enabled", "false");
        System.getProperties().putIfAbsent("org.apache.ratis.thirdparty.io.netty.noUnsafe", "true");
    }
}
