package io.evenkeel.cli.simulate;

import io.evenkeel.cli.terminal.Assignments;
import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.cli.trace.JobCostsReader;
import io.evenkeel.cli.trace.LoadParser;
import io.evenkeel.cli.trace.SettingsTimeline;
import io.evenkeel.cli.trace.TraceOptions;
import io.evenkeel.cli.trace.TraceReader;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.replay.JobsResult;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "simulate",
        description = {
            "Replay a load trace through the state machine that a cluster runs.",
            "A trace is CSV with the header time,n1,n2,... and one row of loads, 0 to 100, for each cycle."
                    + " The first node leads first.",
            "CSV with a line for each sample, as in time,node,load, and Prometheus's query_range JSON work too."
        },
        footer = {
            "%nExamples:",
            "  evenkeel simulate trace.csv --leader-cost 15 --plot trace.html",
            "  evenkeel simulate trace.csv --compare --set policy.window=20",
            "  evenkeel simulate nodes.csv --jobs jobs.csv"
        })
public final class SimulateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "FILE", description = "The trace, or - for standard input.")
    private Path file = Path.of("-");

    @Option(
            names = "--jobs",
            paramLabel = "FILE",
            description = "Place named jobs: CSV with the header time,job1,job2,... and their costs, row for row.")
    private @Nullable Path jobsFile;

    @Option(names = "--policy", paramLabel = "NAME", description = "steady (the default), threshold or score.")
    private @Nullable String policy;

    @Option(names = "--compare", description = "Set all the policies side by side.")
    private boolean compare;

    @Option(
            names = "--leader-cost",
            paramLabel = "N",
            description = "The load that leading adds, where the trace has no leader_cost (default: 0).")
    private @Nullable Double leaderCost;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A policy.* setting; may be repeated.")
    private List<String> assignments = new ArrayList<>();

    @Option(names = "--settings", paramLabel = "FILE", description = "The settings that 'watch --csv' recorded.")
    private @Nullable Path settingsFile;

    @Option(
            names = "--scale",
            paramLabel = "percent|fraction",
            description = "Whether a full node is 100 or 1. Needed only if no load is above 1.")
    private LoadParser.@Nullable Scale scale;

    @Option(
            names = "--nodes",
            split = ",",
            paramLabel = "NAME",
            description = "Replay only these nodes. The first leads first.")
    private List<String> nodes = new ArrayList<>();

    @Option(
            names = "--node-column",
            paramLabel = "NAME",
            description = "The column or label that names each sample's node.")
    private @Nullable String nodeColumn;

    @Option(names = "--load-column", paramLabel = "NAME", description = "The column that holds each sample's load.")
    private @Nullable String loadColumn;

    @Option(names = "--plot", paramLabel = "FILE", description = "Also write a self-contained HTML page.")
    private @Nullable Path plotFile;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    public SimulateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (jobsFile != null && (compare || plotFile != null || leaderCost != null)) {
            throw new IllegalArgumentException(
                    "--compare, --leader-cost and --plot are for the default job, so do not go with --jobs");
        }
        if (leaderCost != null) {
            LoadParser.requireLoad("--leader-cost", leaderCost);
        }
        Map<String, String> overrides = overrides();
        TraceOptions options = new TraceOptions(scale, nodes, nodeColumn, loadColumn);
        checkPlotFile();
        ReplaySettings settings = new ReplaySettings(recordedSettings(), overrides, terminal::note);
        boolean isPiped = file.toString().equals("-");
        String name = isPiped ? "standard input" : file.toString();
        try (InputStream bytes = isPiped ? System.in : open(file)) {
            Progress progress = new Progress(terminal, bytes, isPiped ? 0 : Files.size(file));
            try (TraceReader trace = new TraceReader(name, progress.input(), options, terminal::note)) {
                if (jobsFile == null) {
                    replay(trace, settings, progress, isPiped ? name : String.valueOf(file.getFileName()));
                } else {
                    replayJobs(trace, jobsFile, options, settings, progress);
                }
            }
        }
        return 0;
    }

    private void replay(TraceReader trace, ReplaySettings settings, Progress progress, String title)
            throws IOException {
        try (Simulation simulation = new Simulation(trace, leaderCost, terminal::note)) {
            simulation.run(settings, compare, plotFile != null, progress);
            report(simulation, title);
        }
    }

    private void replayJobs(
            TraceReader trace, Path costs, TraceOptions options, ReplaySettings settings, Progress progress)
            throws IOException {
        try (InputStream bytes = open(costs);
                JobCostsReader jobs = new JobCostsReader(costs.toString(), bytes, options, terminal::note);
                JobsSimulation simulation = new JobsSimulation(trace, jobs, terminal)) {
            JobsResult result = simulation.run(settings, progress);
            if (json) {
                terminal.printJson(simulation.json(result));
            } else {
                simulation.printText(result);
            }
        }
    }

    private void report(Simulation simulation, String title) throws IOException {
        if (json) {
            terminal.printJson(JsonReport.of(simulation));
        } else {
            TextReport.print(simulation, terminal);
        }
        if (plotFile != null) {
            Files.writeString(plotFile, PlotPage.of(title, simulation));
            terminal.note("wrote " + plotFile);
        }
    }

    private Map<String, String> overrides() {
        Map<String, String> given = new HashMap<>(
                PolicySettings.defaults().with(Assignments.parse(assignments)).given());
        if (policy != null) {
            given.putAll(PolicySettings.defaults()
                    .with(Map.of(PolicySettings.NAME.key(), policy))
                    .given());
        }
        if (compare && given.containsKey(PolicySettings.NAME.key())) {
            throw new IllegalArgumentException("--compare runs every policy, so do not name one");
        }
        return given;
    }

    private SettingsTimeline recordedSettings() throws IOException {
        if (settingsFile == null) {
            return SettingsTimeline.empty();
        }
        try (InputStream bytes = open(settingsFile)) {
            return SettingsTimeline.read(settingsFile.toString(), bytes);
        }
    }

    /** Before the run, which may be long. */
    private void checkPlotFile() throws IOException {
        if (plotFile == null) {
            return;
        }
        if (Files.isDirectory(plotFile)
                || !Files.isDirectory(plotFile.toAbsolutePath().resolveSibling("."))) {
            throw new IllegalArgumentException("--plot: " + plotFile + " must name a file in a directory that exists");
        }
        for (Path input :
                Stream.concat(Stream.of(file), Stream.ofNullable(settingsFile)).toList()) {
            if (Files.exists(input) && Files.exists(plotFile) && Files.isSameFile(input, plotFile)) {
                throw new IllegalArgumentException("--plot: that would overwrite " + input);
            }
        }
    }

    private static InputStream open(Path input) {
        if (Files.isDirectory(input)) {
            throw new IllegalArgumentException(input + ": is a directory");
        }
        try {
            return Files.newInputStream(input);
        } catch (IOException e) {
            throw new IllegalArgumentException(Failure.describe(e), e);
        }
    }
}
