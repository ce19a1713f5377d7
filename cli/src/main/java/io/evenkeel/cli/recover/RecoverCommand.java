package io.evenkeel.cli.recover;

import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.internal.storage.Recovery;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "recover",
        description = {
            "Come back from a majority that is lost for good.",
            "Stop every member, then run this on one survivor, as the user that its node runs as. It saves a copy of"
                    + " the directory, then makes the survivor the only member of a new cluster, with the same"
                    + " settings, mode and history, and larger tokens."
        },
        footer = {"%nExample:", "  evenkeel recover --data-dir /var/lib/evenkeel"})
public final class RecoverCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--data-dir", required = true, paramLabel = "DIR", description = "The survivor's data directory.")
    private Path dataDir = Path.of("");

    public RecoverCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Recovery done = Recovery.run(dataDir, System.currentTimeMillis());
        String id = done.survivor().getId();
        List<String> others = done.before().memberIds().stream()
                .filter(other -> !other.equals(id))
                .toList();
        done.damage().ifPresent(damage -> terminal.note(damage + "; the latest settings and history may be lost"));
        terminal.print(List.of(
                id + " is now the only member of a new cluster.",
                "  Kept    the settings, the mode and the history",
                "  Tokens  above " + done.token() + "; the last that " + id + " saw was "
                        + done.before().tokens().getLast(),
                "  Copy    " + done.copy(),
                ""));
        if (others.isEmpty()) {
            terminal.print("Next, start " + id + " as before.");
        } else {
            terminal.print(List.of(
                    "Next:",
                    "  1. Make sure that the old members stay stopped: " + String.join(", ", others) + ".",
                    "  2. Start " + id + " as before. It leads alone.",
                    "  3. Start each other node with an empty data directory, and it joins.",
                    "     Do not run recover on any of them: that would make a second cluster."));
        }
        return 0;
    }
}
