package io.evenkeel.state;

import static io.evenkeel.state.Log.accepted;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Expire;
import io.evenkeel.proto.internal.JobOffer;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.proto.internal.SetDrained;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Reasons;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Nodes with named jobs. Their loads are a background plus their jobs' costs, and they hand over when they are told. */
final class JobCluster {
    final Log log;
    /** Of n1, n2 and so on; {@link Log#MISSING} for one that is down. */
    final double[] background;
    /** What jobs really cost. */
    final Map<String, Double> costs = new TreeMap<>();

    boolean measured = true;
    int moves;

    JobCluster(int nodes) {
        log = Log.led(nodes);
        background = new double[nodes];
        Arrays.fill(background, 10);
    }

    /** Every node offers the jobs, and has long had its share. */
    static JobCluster settled(int nodes, int jobs) {
        JobCluster cluster = new JobCluster(nodes);
        cluster.ids().forEach(id -> cluster.log.offer(id, names(jobs)));
        cluster.place();
        cluster.run(120);
        return cluster;
    }

    static String[] names(int jobs) {
        return IntStream.range(0, jobs).mapToObj(i -> "job-" + i).toArray(String[]::new);
    }

    List<String> ids() {
        return IntStream.rangeClosed(1, background.length)
                .mapToObj(i -> "n" + i)
                .toList();
    }

    void run(int cycles) {
        for (int cycle = 0; cycle < cycles; cycle++) {
            log.cycle(samples().toArray(Sample[]::new));
            handOver();
        }
    }

    List<Sample> samples() {
        List<Sample> samples = new ArrayList<>();
        for (String id : up()) {
            Sample.Builder sample = Sample.newBuilder().setNode(id);
            double load = background[ids().indexOf(id)];
            for (JobState job : on(id)) {
                double cost = costs.getOrDefault(job.getName(), 0.0);
                load += cost;
                if (measured && costs.containsKey(job.getName()) && cost != job.getCost()) {
                    sample.putJobCosts(job.getName(), cost);
                }
            }
            samples.add(sample.setLoad(Math.min(100, load)).build());
        }
        return samples;
    }

    /** Carries out every hand-over under way. */
    void handOver() {
        for (JobState job : log.view().jobs().values()) {
            if (job.hasIntent() && Jobs.isHeld(job)) {
                release(job);
            }
        }
        place();
    }

    void release(JobState job) {
        release(job, job.getIntent().getReason());
    }

    void release(JobState job, String reason) {
        moves += job.getName().equals(Jobs.DEFAULT) ? 0 : 1;
        accepted(log.apply(log.release(reason)
                .setNode(job.getHolder())
                .setProcess(log.view().session(job.getSession()).orElseThrow().getProcess())
                .setJob(job.getName())
                .setToken(job.getToken())));
    }

    void place() {
        log.place(up().toArray(String[]::new));
    }

    Outcome intend(JobState job, String target, String reason) {
        return log.apply(log.intent(target, reason)
                .setJob(job.getName())
                .setToken(job.getToken())
                .setAfter(job.getHandover()));
    }

    void kill(String id) {
        background[ids().indexOf(id)] = Log.MISSING;
        SessionState session = log.view().session(on(id).get(0).getSession()).orElseThrow();
        accepted(log.apply(Command.newBuilder()
                .setExpire(Expire.newBuilder().setSession(session.getId()).setStamp(session.getStamp()))));
        place();
    }

    void shutDown(String id) {
        long process = log.view().member(id).orElseThrow().process();
        log.declare(id, profile -> profile.setProcess(process).setIneligible("shutting down"));
        accepted(intend(on(id).get(0), "", Reasons.SHUTDOWN));
        handOver();
        background[ids().indexOf(id)] = Log.MISSING;
    }

    void restart(String id) {
        long process = log.view().member(id).orElseThrow().process();
        log.declare(id, profile -> profile.setProcess(process + 1));
        background[ids().indexOf(id)] = 10;
    }

    void drain(String id, boolean drained) {
        accepted(log.apply(Command.newBuilder()
                .setSetDrained(
                        SetDrained.newBuilder().setNode(id).setDrained(drained).setRevision(log.nextRevision()))));
        place();
    }

    void offer(String id, JobOffer.Builder offer) {
        accepted(log.apply(Command.newBuilder().setOffer(log.offer(id).addOffered(offer))));
    }

    JobState job(String name) {
        return Objects.requireNonNull(log.view().jobs().get(name));
    }

    String reason(String job) {
        return log.view().jobStatus(job).getReason();
    }

    List<JobState> on(String id) {
        return log.state.jobs().values().stream()
                .filter(job -> Jobs.isHeld(job) && job.getHolder().equals(id))
                .filter(job -> !job.getName().equals(Jobs.DEFAULT))
                .toList();
    }

    List<Integer> counts() {
        return ids().stream().map(id -> on(id).size()).toList();
    }

    List<HistoryRecord> records(String reason) {
        return log.view().history().stream()
                .filter(record -> record.getJobCount() > 0 && record.getReason().equals(reason))
                .toList();
    }

    private List<String> up() {
        List<String> ids = ids();
        return ids.stream()
                .filter(id -> !Double.isNaN(background[ids.indexOf(id)]))
                .toList();
    }
}
