package io.evenkeel.chaos;

import io.evenkeel.chaos.replace.ReplaceCommand;
import io.evenkeel.chaos.thirty.ThirtyCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code chaos-tests/run}. */
@Command(
        name = "chaos-tests/run",
        description = "Tests Evenkeel with real processes on this machine.",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        scope = ScopeType.INHERIT,
        subcommands = {ChaosCommand.class, ThirtyCommand.class, ReplaceCommand.class})
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main()).execute(arguments));
    }
}
