package io.evenkeel.cli;

import io.evenkeel.cli.certs.CertsCommand;
import io.evenkeel.cli.cluster.ClusterVersionCommand;
import io.evenkeel.cli.cluster.HistoryCommand;
import io.evenkeel.cli.cluster.JobsCommand;
import io.evenkeel.cli.cluster.LeaderCommand;
import io.evenkeel.cli.cluster.MembersCommand;
import io.evenkeel.cli.cluster.ModeCommand;
import io.evenkeel.cli.cluster.SettingsCommand;
import io.evenkeel.cli.cluster.StatusCommand;
import io.evenkeel.cli.cluster.TransferCommand;
import io.evenkeel.cli.cluster.WatchCommand;
import io.evenkeel.cli.demo.DemoCommand;
import io.evenkeel.cli.recover.RecoverCommand;
import io.evenkeel.cli.run.RunCommand;
import io.evenkeel.cli.serve.ServeCommand;
import io.evenkeel.cli.simulate.SimulateCommand;
import io.evenkeel.cli.terminal.Logging;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.state.settings.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.TypeConversionException;

/** The list of commands, and what they share. */
public final class Commands {
    static final List<String> NAMES = List.of(
            "demo",
            "serve",
            "run",
            "leader",
            "watch",
            "status",
            "jobs",
            "history",
            "transfer",
            "mode",
            "settings",
            "members",
            "cluster-version",
            "recover",
            "simulate",
            "certs");

    private Commands() {}

    private static Object create(String name, Terminal terminal) {
        return switch (name) {
            case "demo" -> new DemoCommand(terminal);
            case "serve" -> new ServeCommand(terminal);
            case "run" -> new RunCommand(terminal);
            case "leader" -> new LeaderCommand(terminal);
            case "watch" -> new WatchCommand(terminal);
            case "status" -> new StatusCommand(terminal);
            case "jobs" -> new JobsCommand(terminal);
            case "history" -> new HistoryCommand(terminal);
            case "transfer" -> new TransferCommand(terminal);
            case "mode" -> new ModeCommand(terminal);
            case "cluster-version" -> new ClusterVersionCommand(terminal);
            case "settings" -> new SettingsCommand(terminal);
            case "members" -> new MembersCommand(terminal);
            case "recover" -> new RecoverCommand(terminal);
            case "simulate" -> new SimulateCommand(terminal);
            case "certs" -> new CertsCommand(terminal);
            default -> throw new IllegalArgumentException("no command is named " + name);
        };
    }

    /** Runs a command line, and returns its exit code. */
    public static int execute(Terminal terminal, String... args) {
        CommandLine root = new CommandLine(rootSpec());
        // Building a command loads its classes, so build only the one that is asked for.
        for (String name : args.length > 0 && NAMES.contains(args[0]) ? List.of(args[0]) : NAMES) {
            root.addSubcommand(name, create(name, terminal));
        }
        addSharedOptions(root);
        ErrorHandler errors = new ErrorHandler(terminal);
        try {
            return root.registerConverter(Duration.class, Commands::duration)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setExpandAtFiles(false)
                    .setUsageHelpWidth(100)
                    .setUsageHelpLongOptionsMaxWidth(28)
                    .setOut(terminal.out())
                    .setErr(terminal.err())
                    .setParameterExceptionHandler(errors)
                    .setExecutionExceptionHandler(errors)
                    .setExecutionStrategy(Commands::run)
                    .execute(args);
        } finally {
            terminal.out().flush();
            terminal.err().flush();
        }
    }

    private static int run(ParseResult parsed) {
        if (!parsed.hasSubcommand() && !parsed.isUsageHelpRequested() && !parsed.isVersionHelpRequested()) {
            CommandLine root = parsed.commandSpec().commandLine();
            root.usage(root.getErr());
            return CommandLine.ExitCode.USAGE;
        }
        Logging.configure(ErrorHandler.isVerbose(parsed));
        return new RunLast().execute(parsed);
    }

    private static CommandSpec rootSpec() {
        String version =
                Objects.requireNonNullElse(Commands.class.getPackage().getImplementationVersion(), "unpackaged");
        CommandSpec spec = CommandSpec.create().name("evenkeel").version("evenkeel " + version);
        spec.addOption(OptionSpec.builder("-V", "--version")
                .versionHelp(true)
                .description("Print the version.")
                .build());
        spec.usageMessage()
                .description("Gives a cluster exactly one leader, and keeps it on a machine with room for the work.")
                .synopsisSubcommandLabel("COMMAND")
                .footer(
                        "%nExamples:",
                        "  evenkeel demo",
                        "  evenkeel status --endpoints 10.0.0.1:7400",
                        "  evenkeel serve --help",
                        "%nExit codes: 0 done, 1 failed, 2 bad usage or input.");
        return spec;
    }

    private static void addSharedOptions(CommandLine command) {
        CommandSpec spec = command.getCommandSpec();
        spec.usageMessage().sortOptions(false).sortSynopsis(false);
        spec.addOption(OptionSpec.builder("--verbose")
                .description("Show the libraries' logs, and stack traces.")
                .build());
        if (spec.findOption("--help") == null) {
            spec.addOption(OptionSpec.builder("-h", "--help")
                    .usageHelp(true)
                    .description("Print this help.")
                    .build());
        }
        command.getSubcommands().values().forEach(Commands::addSharedOptions);
    }

    private static Duration duration(String text) {
        try {
            return Durations.parse(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }
}
