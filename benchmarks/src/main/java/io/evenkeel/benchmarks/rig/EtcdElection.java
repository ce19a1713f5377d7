package io.evenkeel.benchmarks.rig;

import io.evenkeel.benchmarks.app.Event;
import io.evenkeel.benchmarks.app.Job;
import io.evenkeel.benchmarks.app.Order;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.chaos.process.Jvm;
import io.evenkeel.chaos.process.Signal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Two {@code etcdctl} processes. Not like for like: they cannot stamp their own events, so their times are taken here,
 * and include a signal's and a pipe's delay.
 */
final class EtcdElection extends Election {
    /** That of {@code etcdctl elect}, which has no flag for it. {@code lock} has, and queues in the same way. */
    static final Duration DEFAULT_LEASE = Duration.ofSeconds(60);

    private final Etcd etcd;
    private final Duration lease;
    private final String name;
    private final Map<String, Child> jobs = new ConcurrentHashMap<>();
    private final Set<String> leading = ConcurrentHashMap.newKeySet();

    EtcdElection(Lab lab, Etcd etcd, Duration lease) {
        super(lab, 2);
        this.etcd = etcd;
        this.lease = lease;
        this.name = lab.fresh("election").getFileName().toString();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The action only records an event.
    Child launch(String id) {
        List<String> command = etcd.client();
        command.addAll(
                lease.equals(DEFAULT_LEASE)
                        ? List.of("elect", name, id)
                        : List.of("lock", "--ttl=" + lease.toSeconds(), name));
        // It prints nothing until it has won, and ends when its lease does.
        Child child = lab.start("etcdctl-" + id, command, line -> {
            if (leading.add(id)) {
                record(id, Event.Kind.ELECTED);
            }
        });
        child.exit().thenRun(() -> {
            if (leading.remove(id)) {
                record(id, Event.Kind.LOST);
            }
        });
        return child;
    }

    @Override
    public void fill() throws Exception {
        forgetEnded();
        super.fill();
    }

    @Override
    void awaitStanding(long began) throws Exception {
        Lab.await("etcdctl to stand", () -> etcd.hasCandidates(name, ids.size()));
    }

    @Override
    void handOver(String leader) {
        ProcessHandle process = ProcessHandle.of(child(leader).pid()).orElseThrow();
        leading.remove(leader);
        record(leader, Event.Kind.DRAINED);
        process.destroy();
        child(leader).exit().join();
    }

    @Override
    public void recover(String id, Signal fault) {
        leading.remove(id);
        super.recover(id, fault);
    }

    @Override
    public void work() {
        for (String id : ids) {
            jobs.put(id, startApp("job", id, Jvm.command(List.of(), Job.class, List.of())));
            steerJob(id);
        }
    }

    @Override
    public List<Child> processes(String id) {
        return Stream.concat(Stream.of(child(id)), Stream.ofNullable(jobs.get(id)))
                .toList();
    }

    private void record(String id, Event.Kind kind) {
        events.add(new Event(id, kind, System.nanoTime(), 0));
        steerJob(id);
    }

    private void steerJob(String id) {
        Child job = jobs.get(id);
        if (job != null) {
            job.tell((leading.contains(id) ? Order.LEAD : Order.RESIGN).name());
        }
    }
}
