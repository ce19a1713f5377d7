package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.cli.trace.JobCostsWriter;
import io.evenkeel.cli.trace.TraceRecorder;
import io.evenkeel.client.LeaderClient;
import io.evenkeel.client.UnreachableException;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.GetJobsRequest;
import io.evenkeel.proto.v1.JobStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "watch",
        description = "Print the leader, then each change; or record the load as a trace.",
        footer = {
            "%nExamples:",
            "  evenkeel watch --endpoints 10.0.0.1:7400,10.0.0.2:7400",
            "  evenkeel watch --csv --settings settings.csv > trace.csv"
        })
public final class WatchCommand extends ClusterCommand {
    private static final Duration LAST_ROWS_PATIENCE = Timing.ROUND.plusSeconds(5);

    @Mixin
    private JobOption job = new JobOption();

    @Option(names = "--csv", description = "Print one row of loads a cycle, for 'simulate'.")
    private boolean csv;

    @Option(
            names = "--settings",
            paramLabel = "FILE",
            description = "With --csv: write the settings in force, and each change, to this file.")
    private @Nullable Path settingsFile;

    @Option(
            names = "--leader-cost",
            paramLabel = "N",
            description = "With --csv: the load that leading adds, if you know it better than the cluster does.")
    private @Nullable Double leaderCost;

    @Option(
            names = "--jobs",
            paramLabel = "FILE",
            description = "With --csv: write the named jobs' costs to this file, for 'simulate --jobs'.")
    private @Nullable Path jobsFile;

    public WatchCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        checkOptions();
        if (csv) {
            record();
        } else {
            followLeader();
        }
        return 0;
    }

    private void checkOptions() {
        if (csv && !job.isDefault()) {
            throw new IllegalArgumentException("--job does not go with --csv");
        }
        if (csv ? json : settingsFile != null || leaderCost != null || jobsFile != null) {
            throw new IllegalArgumentException(
                    csv ? "choose one of --csv and --json" : "--jobs, --settings and --leader-cost go with --csv");
        }
        if (jobsFile != null && leaderCost != null) {
            throw new IllegalArgumentException("--leader-cost does not go with --jobs");
        }
        if (jobsFile != null
                && settingsFile != null
                && jobsFile.toAbsolutePath()
                        .normalize()
                        .equals(settingsFile.toAbsolutePath().normalize())) {
            throw new IllegalArgumentException("--jobs and --settings name the same file");
        }
    }

    private void followLeader() throws InterruptedException {
        if (!job.isDefault() && JobOption.isUnknown(jobStatus(job.name()))) {
            terminal.note(job.unknown() + "; waiting for it");
        }
        try (LeaderClient client = leaderClient()) {
            LeaderPrinter printer = new LeaderPrinter(terminal, json);
            CompletableFuture<Void> stop = terminal.stop().get();
            client.watch(job.name(), printer);
            await(CompletableFuture.anyOf(printer.ended(), stop));
        }
    }

    private void record() throws IOException {
        try (AdminClient cluster = connect();
                TraceRecorder recorder = new TraceRecorder(
                        terminal,
                        settingsFile,
                        leaderCost,
                        jobsFile == null
                                ? null
                                : new JobCostsWriter(jobsFile, () -> allJobs(cluster), terminal::note))) {
            StatusFeed feed = new StatusFeed(cluster, terminal);
            CompletableFuture<Void> ended = new CompletableFuture<>();
            Thread thread = new Thread(() -> copy(feed, recorder, ended), "evenkeel-record");
            thread.setDaemon(true);
            CompletableFuture<Void> stop = terminal.stop().get();
            thread.start();
            try {
                await(CompletableFuture.anyOf(ended, stop));
                feed.stop();
                await(ended.completeOnTimeout(null, LAST_ROWS_PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
            } finally {
                thread.interrupt();
            }
        }
    }

    /** An outage is the status feed's to report and wait out. */
    private static Optional<List<JobStatus>> allJobs(AdminClient cluster) {
        try {
            return Optional.of(cluster.jobs(GetJobsRequest.getDefaultInstance(), status -> {})
                    .getJobsList());
        } catch (UnreachableException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }

    private void copy(StatusFeed feed, TraceRecorder recorder, CompletableFuture<Void> ended) {
        try {
            for (Optional<ClusterStatus> status = feed.next(); status.isPresent(); status = feed.next()) {
                recorder.record(status.get());
                if (terminal.isOutputBroken()) {
                    throw new Failure("cannot write the trace any more: the reader has gone, or the disk is full");
                }
            }
            ended.complete(null);
        } catch (IOException e) {
            ended.completeExceptionally(new Failure(Failure.describe(e), e));
        } catch (InterruptedException | RuntimeException e) {
            ended.completeExceptionally(e);
        }
    }

    private static void await(CompletableFuture<?> end) {
        try {
            end.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
