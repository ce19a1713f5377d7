package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.cli.terminal.Table;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.GetJobsRequest;
import io.evenkeel.proto.v1.JobList;
import io.evenkeel.proto.v1.JobMove;
import io.evenkeel.proto.v1.JobStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "jobs",
        description = "List the jobs: where each runs, what it costs and why it last moved.",
        footer = {"%nExamples:", "  evenkeel jobs shard-1", "  evenkeel jobs --leader n2 --sort cost"})
public final class JobsCommand extends ClusterCommand {
    private enum Order {
        NAME,
        COST
    }

    @Parameters(arity = "0..1", paramLabel = "TEXT", description = "Only jobs with this in their name.")
    private String search = "";

    @Option(names = "--leader", paramLabel = "ID", description = "Only jobs that this member leads.")
    private @Nullable String leader;

    @Option(names = "--no-leader", description = "Only jobs with no leader.")
    private boolean leaderless;

    @Option(names = "--sort", paramLabel = "name|cost", description = "The order (default: name).")
    private Order order = Order.NAME;

    public JobsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws InterruptedException {
        if (leaderless && leader != null) {
            throw new IllegalArgumentException("choose one of --leader and --no-leader");
        }
        GetJobsRequest.Builder conditions = GetJobsRequest.newBuilder().setSearch(search);
        if (leaderless || leader != null) {
            conditions.setLeader(leader == null ? "" : leader);
        }
        try (AdminClient cluster = connect()) {
            JobList found = cluster.jobs(conditions.build(), this::check);
            List<JobStatus> jobs = new ArrayList<>(found.getJobsList());
            if (order == Order.COST) {
                jobs.sort(Comparator.comparingDouble(JobStatus::getCost).reversed());
            }
            if (json) {
                terminal.printJson(
                        found.toBuilder().clearJobs().addAllJobs(jobs).build());
            } else if (jobs.isEmpty()) {
                terminal.note("no job matches");
            } else {
                printTable(jobs);
            }
        }
        return 0;
    }

    private void check(ClusterStatus status) {
        requireFounded(status);
        if (leader != null
                && status.getMembersList().stream()
                        .noneMatch(member -> member.getId().equals(leader))) {
            throw new IllegalArgumentException("--leader: " + leader + " is not a member");
        }
    }

    private void printTable(List<JobStatus> jobs) {
        Table table = new Table("JOB", "LEADER", "COST", "NOW", "LAST MOVE", "FROM", "WHY");
        for (JobStatus job : jobs) {
            JobMove move = job.getLastMove();
            table.add(
                    job.getName(),
                    job.hasLeader() ? job.getLeader() : "-",
                    job.hasCost() ? Formats.decimal(job.getCost(), 1) : "-",
                    news(job),
                    job.hasLastMove() ? Formats.time(move.getTimeMillis()) : "-",
                    move.hasFrom() ? move.getFrom() : "-",
                    move.getExplanation());
        }
        terminal.print(table.lines());
        // Among the matches for shard-1 are shard-10 and shard-11.
        jobs.stream()
                .filter(job -> jobs.size() == 1 || job.getName().equals(search))
                .forEach(job -> terminal.print(
                        List.of("", job.getName() + ": " + job.getExplanation() + " (" + job.getReason() + ")")));
    }

    private static String news(JobStatus job) {
        if (job.hasHandover()) {
            String to = job.getHandover().hasTo() ? " to " + job.getHandover().getTo() : "";
            return "moving" + to + (job.getHandover().getAwaitsRun() ? " after its run" : "");
        }
        if (!job.hasLeader()) {
            return Formats.spaced(job.getReason());
        }
        return job.hasRecommended() ? "better on " + job.getRecommended() : "";
    }
}
