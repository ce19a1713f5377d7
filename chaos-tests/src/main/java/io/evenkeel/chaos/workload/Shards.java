package io.evenkeel.chaos.workload;

import io.evenkeel.Evenkeel;
import io.evenkeel.JobHandle;
import io.evenkeel.Leadership;
import io.evenkeel.LeadershipListener;
import io.evenkeel.chaos.history.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** The named jobs, which every node offers. Every third is fickle: those are the ones that are withdrawn, or hang. */
public final class Shards {
    private static final Duration PREPARATION = Duration.ofMillis(200);

    private final Evenkeel node;
    private final Map<String, Job> jobs = new HashMap<>();
    private final List<String> fickle;
    private final Map<String, JobHandle> offers = new HashMap<>();
    /** A withdrawal waits for the work to stop, and other orders must not wait for that. */
    private final Executor thread = Executors.newSingleThreadExecutor();

    Shards(Evenkeel node, int count, String id, int storePort) {
        List<String> names = names(count);
        this.node = node;
        this.fickle = IntStream.range(0, count)
                .filter(i -> i % 3 == 0)
                .mapToObj(names::get)
                .toList();
        names.forEach(name -> jobs.put(name, new Job(new Reporter(id, name), storePort, PREPARATION)));
        offerAll();
    }

    public static List<String> names(int count) {
        return IntStream.range(0, count).mapToObj(i -> "shard-" + i).toList();
    }

    void offerAll() {
        thread.execute(() -> jobs.keySet().forEach(name -> offers.computeIfAbsent(name, this::offer)));
    }

    void withdrawFickle() {
        thread.execute(() -> {
            List<CompletableFuture<?>> closing = new ArrayList<>();
            for (String name : fickle) {
                JobHandle offer = offers.remove(name);
                if (offer != null) {
                    closing.add(CompletableFuture.runAsync(offer::close, task -> new Thread(task, "withdraw").start()));
                }
            }
            closing.forEach(CompletableFuture::join);
        });
    }

    void hangFickle(long nanos) {
        fickle.forEach(name -> Objects.requireNonNull(jobs.get(name)).hang(nanos));
    }

    private JobHandle offer(String name) {
        Job job = Objects.requireNonNull(jobs.get(name));
        return node.offer(
                name,
                offer -> offer.whileLeader(job).listener(new LeadershipListener() {
                    @Override
                    public void onElected(Leadership turn) {
                        job.reporter.report(Kind.ELECTED, turn.token());
                        job.reporter.isValid(turn);
                    }

                    @Override
                    public void onRevoked(Leadership turn) {
                        job.reporter.report(Kind.REVOKED, turn.token());
                        job.reporter.isValid(turn);
                    }
                }));
    }
}
