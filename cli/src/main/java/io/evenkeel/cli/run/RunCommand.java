package io.evenkeel.cli.run;

import io.evenkeel.cli.config.NodeOptions;
import io.evenkeel.cli.run.JobCommands.JobCommand;
import io.evenkeel.cli.serve.Daemon;
import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.cli.watchdog.Programs;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.runtime.NodeBuilder;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        showEndOfOptionsDelimiterInUsageHelp = true,
        description = {
            "Run one node, and COMMAND only while it leads.",
            "COMMAND finds EVENKEEL_TOKEN, EVENKEEL_JOB and EVENKEEL_ID in its environment. It and all that it starts"
                    + " get SIGTERM before a hand-over, and SIGKILL after drain-timeout or when the lease is about to run out, even if this"
                    + " node is dead or frozen. When COMMAND exits, the node resigns and stays in the cluster."
        },
        footer = {
            "%nExamples:",
            "  evenkeel run --config evenkeel.yaml -- python3 scheduler.py",
            "  evenkeel run --config evenkeel.yaml --job shard-0,shard-1 -- ./consume \\",
            "      --job report -- python3 report.py",
            "  evenkeel run --id n1 --data-dir data/n1 --members n1=127.0.0.1:7400 \\",
            "      -- sh -c 'echo leading with $EVENKEEL_TOKEN; sleep 60'"
        })
public final class RunCommand implements Callable<Integer> {
    private static final char UNDECODED = 0xFFFD;

    private final Terminal terminal;

    @Mixin
    private NodeOptions options = new NodeOptions();

    @Option(
            names = "--job",
            paramLabel = "NAME",
            description =
                    "The job that COMMAND does, or a list: it runs once for each that this node leads. After COMMAND,"
                            + " another --job NAME -- begins another command. Default: the setting jobs, else the default job.")
    private List<String> jobs = new ArrayList<>();

    @Parameters(
            paramLabel = "COMMAND",
            arity = "1..*",
            description = "A program and its arguments. No shell reads them.")
    private List<String> command = new ArrayList<>();

    public RunCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Even without {@code --}, the command's options are its own. */
    @Spec
    void configure(CommandSpec spec) {
        spec.parser().stopAtPositional(true);
    }

    @Override
    public Integer call() {
        if (File.separatorChar != '/') {
            throw new Failure("run needs process groups and signals, which Windows lacks; use serve and Participate");
        }
        Map<String, String> settings = options.resolve(System.getenv());
        Map<String, JobCommand> commands =
                JobCommands.read(jobs, command, NodeConfig.of(settings).jobs());
        NodeBuilder builder = Daemon.builder(settings);
        commands.forEach((job, its) -> {
            check(its.words());
            builder.application(job, node -> new CommandApplication(node, job, its.words()))
                    .offer(job, offer -> its.priority().ifPresent(offer::priority));
        });
        CompletableFuture<Void> stop = terminal.stop().get();
        OrphanReaper.startIfFirstProcess();
        Daemon.run(builder, stop);
        return 0;
    }

    private static void check(List<String> command) {
        if (command.stream().anyMatch(word -> word.indexOf(UNDECODED) >= 0)) {
            throw new IllegalArgumentException(
                    "the command has characters that this locale lacks, and would not get them; set LC_ALL=C.UTF-8");
        }
        String program = command.get(0);
        if (Programs.find(program).isEmpty()) {
            throw new IllegalArgumentException("cannot run '" + program + "': " + whyNot(program));
        }
    }

    private static String whyNot(String program) {
        File file = new File(program);
        if (file.isFile() && !file.canExecute()) {
            return "it is not executable";
        }
        if (file.exists()) {
            return file.isDirectory() ? "it is a directory" : "it is not on the PATH; write ./" + program;
        }
        if (program.contains(" ")) {
            return "no such program; give each argument as a word of its own, or use sh -c";
        }
        return program.contains("/") ? "no such file" : "no such program on the PATH";
    }
}
