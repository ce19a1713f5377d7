package io.evenkeel.cli.trace;

import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.JobStatus;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the named jobs' costs beside a trace. An old file is kept until there is something to replace it. */
public final class JobCostsWriter implements Closeable {
    private final Path path;
    private final Supplier<Optional<List<JobStatus>>> source;
    private final Consumer<String> notes;
    private final Set<String> columns = new LinkedHashSet<>();
    private Map<String, Double> costs = Map.of();
    private List<Double> sums = List.of();
    private @Nullable Writer out;
    private boolean saidNew;

    /** @param source every job as it stands now; empty if the cluster cannot be asked */
    public JobCostsWriter(Path path, Supplier<Optional<List<JobStatus>>> source, Consumer<String> notes) {
        this.path = path;
        this.source = source;
        this.notes = notes;
    }

    /** The columns go round the nodes, so that a replay starts as near as it can to where the jobs are. */
    void begin(List<String> nodes) throws IOException {
        List<JobStatus> jobs = named().orElseThrow(() -> new Failure("cannot read the jobs from any endpoint"));
        if (jobs.isEmpty()) {
            throw new Failure("--jobs: the cluster has no named job to record");
        }
        Map<String, Integer> counts = new HashMap<>();
        SortedMap<Integer, String> byPlace = new TreeMap<>();
        for (JobStatus job : jobs) {
            if (!Limits.isValidId(job.getName())) {
                throw new Failure("'" + Limits.clip(job.getName()) + "' cannot name a column of a trace");
            }
            String node = nodes.contains(job.getLeader()) ? job.getLeader() : nodes.get(0);
            byPlace.put(counts.merge(node, 1, Integer::sum) * nodes.size() + nodes.indexOf(node), job.getName());
        }
        columns.addAll(byPlace.values());
        out = Files.newBufferedWriter(path);
        write("time", columns.stream());
    }

    /** Asks for the costs again only when some member's sum of them has changed. */
    void append(String time, ClusterStatus status) throws IOException {
        List<Double> now = Stream.concat(
                        Stream.of((double) status.getNamedJobs()),
                        status.getMembersList().stream().map(MemberStatus::getJobsCost))
                .toList();
        if (!now.equals(sums)) {
            Optional<List<JobStatus>> jobs = named();
            sums = jobs.isPresent() ? now : List.of();
            take(jobs.orElse(List.of()));
        }
        write(time, columns.stream().map(this::cell));
    }

    void appendMissing(String time) throws IOException {
        write(time, columns.stream().map(job -> ""));
    }

    @Override
    public void close() throws IOException {
        if (out != null) {
            out.close();
        }
    }

    private void take(List<JobStatus> jobs) {
        costs = new HashMap<>();
        if (!jobs.isEmpty()) {
            // One that has gone costs nothing, where an empty cell would let its last cost stand.
            columns.forEach(job -> costs.put(job, 0.0));
        }
        for (JobStatus job : jobs) {
            costs.compute(job.getName(), (name, gone) -> job.hasCost() ? job.getCost() : null);
            if (!saidNew && !columns.contains(job.getName())) {
                saidNew = true;
                notes.accept(
                        "the job " + job.getName() + " is new and has no column; start a new recording to include it");
            }
        }
    }

    private String cell(String job) {
        Double cost = costs.get(job);
        return cost == null ? "" : Formats.decimal(cost, 3);
    }

    private Optional<List<JobStatus>> named() {
        return source.get()
                .map(jobs -> jobs.stream()
                        .filter(job -> !job.getName().equals(Jobs.DEFAULT))
                        .toList());
    }

    private void write(String time, Stream<String> cells) throws IOException {
        Writer file = Objects.requireNonNull(out);
        file.write(cells.collect(Collectors.joining(",", time + ",", "\n")));
        file.flush();
    }
}
