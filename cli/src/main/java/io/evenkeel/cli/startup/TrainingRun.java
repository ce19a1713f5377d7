package io.evenkeel.cli.startup;

import io.evenkeel.cli.Commands;
import io.evenkeel.cli.Main;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.internal.transport.FreePorts;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/** Founds a cluster on loopback and hands over once, so that the JVM loads the classes that a node needs. */
public final class TrainingRun {
    private static final List<String> IDS = List.of("n1", "n2");

    private TrainingRun() {}

    /** The argument is a directory for the nodes' data. */
    public static void main(String[] args) throws InterruptedException {
        Locale.setDefault(Locale.ROOT);
        Main.slimNetty();
        Main.slimDaemon();
        CompletableFuture<Void> stop = new CompletableFuture<>();
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        Terminal terminal = new Terminal(nowhere, nowhere, () -> stop);
        List<String> addresses =
                IDS.stream().map(id -> "127.0.0.1:" + FreePorts.next()).toList();
        String members = "n1=" + addresses.get(0) + ",n2=" + addresses.get(1);
        for (String id : IDS) {
            String data = Path.of(args[0], id).toString();
            new Thread(() -> Commands.execute(
                            terminal,
                            "serve",
                            "--id",
                            id,
                            "--members",
                            members,
                            "--data-dir",
                            data,
                            "--set",
                            "policy.cycle=50ms"))
                    .start();
        }
        while (Commands.execute(terminal, "transfer", "--endpoints", addresses.get(0)) != 0) {
            Thread.sleep(100);
        }
        Commands.execute(terminal, "status", "--endpoints", addresses.get(1));
        System.exit(0);
    }
}
