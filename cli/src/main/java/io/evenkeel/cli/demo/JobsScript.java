package io.evenkeel.cli.demo;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.evenkeel.cli.cluster.AdminClient;
import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.proto.v1.GetJobsRequest;
import io.evenkeel.proto.v1.JobStatus;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Reasons;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The demo's last part: a dozen jobs are measured and spread, and then leave a node that has no room for them. */
record JobsScript(DemoDriver driver, LocalCluster processes, Narrator narrator, AdminClient cluster) {

    void run(Set<String> ids, String busy, String killed) throws IOException, InterruptedException {
        narrator.beginStep("The neighbour leaves " + busy + ", and " + killed + " is started again.");
        processes.order(busy, DemoNode.CALM);
        processes.launch(killed);
        long launchedMillis = System.currentTimeMillis();
        driver.await(
                "the return of " + killed,
                DemoDriver.POLL,
                status -> status.getCycleTimeMillis() > launchedMillis
                        && status.getMembersList().stream()
                                .filter(member -> member.getId().equals(killed)
                                        || member.getId().equals(busy))
                                .allMatch(member -> member.hasSample() && member.getSample() < DemoDriver.CALM_LOAD));

        narrator.say("Every node offers " + DemoJobs.WORK.size() + " jobs, of real and unequal CPU work.");
        for (String id : ids) {
            processes.order(id, DemoNode.OFFER);
        }
        List<JobStatus> spread = await(
                "the jobs to be measured and spread", jobs -> byLeader(jobs).size() > 1);
        narrator.say("Where they run, and the load that each was measured to add:");
        show(spread);

        shed(byLeader(spread).entrySet().stream()
                .max(Comparator.comparingDouble(node ->
                        node.getValue().stream().mapToDouble(JobStatus::getCost).sum()))
                .orElseThrow()
                .getKey());
    }

    private void shed(String hot) throws IOException, InterruptedException {
        narrator.beginStep("The neighbour starts again on " + hot + ", whose jobs cost the most.");
        Duration began = narrator.elapsed();
        long beganMillis = System.currentTimeMillis();
        driver.fill(hot, status -> false);
        Predicate<JobStatus> isShed = job -> job.getLastMove().getFrom().equals(hot)
                && job.getLastMove().getReason().equals(Reasons.LOAD)
                && job.getLastMove().getTimeMillis() >= beganMillis;
        List<JobStatus> after =
                await("jobs to leave " + hot, jobs -> jobs.stream().anyMatch(isShed));
        List<JobStatus> shed = after.stream().filter(isShed).toList();
        narrator.say("Shed: " + hot + " has handed over " + Formats.count(shed.size(), "job") + ", "
                + driver.since(began) + " after the load began.");
        narrator.say("Why: " + shed.get(0).getLastMove().getExplanation());
        show(after);
    }

    /** Until every job is led, measured and at rest, and they are placed as wanted. */
    private List<JobStatus> await(String what, Predicate<List<JobStatus>> placed)
            throws IOException, InterruptedException {
        List<JobStatus> jobs = new ArrayList<>();
        driver.await(what, DemoDriver.POLL, status -> {
            narrator.showLoads(status);
            jobs.clear();
            jobs.addAll(
                    cluster.jobs(GetJobsRequest.getDefaultInstance(), any -> {}).getJobsList());
            jobs.removeIf(job -> job.getName().equals(Jobs.DEFAULT));
            return jobs.size() == DemoJobs.WORK.size()
                    && jobs.stream().allMatch(job -> job.hasLeader() && job.hasCost() && !job.hasHandover())
                    && placed.test(jobs);
        });
        return jobs;
    }

    private void show(List<JobStatus> jobs) {
        byLeader(jobs)
                .forEach((id, held) -> narrator.say("    " + id + "  "
                        + held.stream()
                                .sorted(Comparator.comparingDouble(JobStatus::getCost)
                                        .reversed())
                                .map(job -> job.getName() + " " + Formats.decimal(job.getCost(), 0) + "%")
                                .collect(joining(", "))));
    }

    private static SortedMap<String, List<JobStatus>> byLeader(List<JobStatus> jobs) {
        return jobs.stream().collect(groupingBy(JobStatus::getLeader, TreeMap::new, toList()));
    }
}
