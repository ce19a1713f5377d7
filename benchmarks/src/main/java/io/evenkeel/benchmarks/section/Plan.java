package io.evenkeel.benchmarks.section;

import io.evenkeel.benchmarks.app.JobsApp;
import io.evenkeel.benchmarks.app.Workload;
import io.evenkeel.benchmarks.rig.Entrant;
import io.evenkeel.benchmarks.rig.Entrants;
import io.evenkeel.state.settings.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** How much to measure. */
public final class Plan {
    static final Duration DEFAULT_LEASE = Duration.ofSeconds(2);
    /** The shortest lease that holds in {@link Quiet}, which is to be twice as fast as any peer. */
    static final Duration RACING_LEASE = Duration.ofMillis(150);

    @Option(
            names = "--trials",
            paramLabel = "N",
            description = "Trials of each figure, in place of each section's own number.")
    private @Nullable Integer trials;

    @Option(
            names = "--time",
            paramLabel = "TIME",
            converter = Time.class,
            description = "How long a timed section measures, in place of its own time.")
    private @Nullable Duration time;

    @Option(
            names = "--warm-up",
            paramLabel = "TIME",
            converter = Time.class,
            description = "How long a timed section waits first, in place of its own time.")
    private @Nullable Duration warmUp;

    @Option(
            names = "--leases",
            split = ",",
            paramLabel = "TIME",
            converter = Time.class,
            description = "Evenkeel's leases, in place of each section's own. Sections that use one take the first.")
    private List<Duration> leases = new ArrayList<>();

    @Option(
            names = "--peers",
            split = ",",
            paramLabel = "NAME",
            description = "Which of the peers' settings to measure: default, shortest, tuned, or none.")
    List<Tuning> peers = List.of(Tuning.DEFAULT, Tuning.SHORTEST, Tuning.TUNED);

    @Option(
            names = "--zookeeper-tick",
            split = ",",
            paramLabel = "TIME",
            converter = Time.class,
            defaultValue = "100ms",
            description = "The ticks of the tuned ZooKeepers. A session is two ticks.")
    List<Duration> zooKeeperTicks = new ArrayList<>();

    @Option(names = "--nodes", split = ",", paramLabel = "N", description = "The cluster sizes of `scaling`.")
    List<Integer> nodes = List.of(3, 9, 30);

    @Option(names = "--gap-nodes", paramLabel = "N", description = "The size of Evenkeel's cluster in `gap`.")
    int gapNodes = 3;

    @Option(names = "--jobs", split = ",", paramLabel = "N", description = "How many, in `jobs` and `idle-jobs`.")
    List<Integer> jobs = List.of(1_000);

    @Option(names = "--job-nodes", paramLabel = "N", description = "The cluster size of `jobs`.")
    int jobNodes = 3;

    @Option(names = "--job-work", paramLabel = "KIND", description = "What a job is in `jobs`: threads or listeners.")
    JobsApp.Work jobWork = JobsApp.Work.THREADS;

    @Option(names = "--steps", split = ",", paramLabel = "STEP", description = "What `jobs` does to a cluster.")
    List<ManyJobs.Step> steps = List.of(ManyJobs.Step.values());

    @Option(names = "--live-mib", paramLabel = "N", description = "The live set of `gc`. The heap is twice that.")
    int liveMib = 1024;

    @Option(names = "--work", split = ",", paramLabel = "NAME", description = "The kinds of work in `real-load`.")
    List<Workload> work = List.of(Workload.values());

    /** A peer as it comes, with the shortest lease that its servers then allow, or with its servers tuned too. */
    enum Tuning {
        DEFAULT,
        SHORTEST,
        TUNED,
        NONE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static final class Time implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return Durations.parse(text);
        }
    }

    List<Entrant> peers(Entrants entrants) {
        return peers.stream()
                .sorted()
                .flatMap(tuning -> entrantsAt(tuning, entrants).stream())
                .toList();
    }

    private List<Entrant> entrantsAt(Tuning tuning, Entrants entrants) {
        return switch (tuning) {
            case DEFAULT -> entrants.defaults();
            case SHORTEST -> entrants.shortest();
            case TUNED -> entrants.tuned(zooKeeperTicks);
            case NONE -> List.of();
        };
    }

    int trials(int usual) {
        return trials == null ? usual : trials;
    }

    Duration time(Duration usual) {
        return time == null ? usual : time;
    }

    Duration warmUp(Duration usual) {
        return warmUp == null ? usual : warmUp;
    }

    List<Duration> leases(int... usualMillis) {
        return leases.isEmpty()
                ? Arrays.stream(usualMillis).mapToObj(Duration::ofMillis).toList()
                : leases;
    }

    Duration lease() {
        return leases.isEmpty() ? DEFAULT_LEASE : leases.get(0);
    }
}
