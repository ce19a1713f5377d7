package io.evenkeel.internal.status;

import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.GetJobsRequest;
import io.evenkeel.proto.v1.History;
import io.evenkeel.proto.v1.JobList;
import io.evenkeel.state.ClusterView;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The newest {@link NodeState}, and the means to hear of the next. Any thread may read it. */
public final class LocalView {
    private final List<Runnable> stateListeners = new CopyOnWriteArrayList<>();
    private final List<Runnable> entryListeners = new CopyOnWriteArrayList<>();
    private final List<Runnable> healthListeners = new CopyOnWriteArrayList<>();
    private final Consumer<ClusterStatus.Builder> addRaftDetails;
    private final RecentCycles cycles;
    private volatile NodeState state;

    private boolean healthy;

    public LocalView(NodeState first, RecentCycles cycles, Consumer<ClusterStatus.Builder> addRaftDetails) {
        this.cycles = cycles;
        this.state = first;

        this.addRaftDetails = addRaftDetails;
    }

    /** Called by one thread, on which the listeners run; they must not block. */
    public void publish(NodeState next) {
        NodeState last = state;
        state = next;
        stateListeners.forEach(Runnable::run);
        if (next.view().index() != last.view().index()) {
            entryListeners.forEach(Runnable::run);
        }
        if (healthy != next.problem(System.nanoTime()).isEmpty()) {
            healthy = !healthy;
            healthListeners.forEach(Runnable::run);
        }
        synchronized (this) {
            notifyAll();
        }
    }

    public void onState(Runnable listener) {
        stateListeners.add(listener);
    }

    public void onHealthChange(Runnable listener) {
        healthListeners.add(listener);
    }

    public void onEntry(Runnable listener) {
        entryListeners.add(listener);
    }

    public NodeState state() {
        return state;
    }

    public ClusterView cluster() {
        return state.view();
    }

    public ClusterStatus status() {
        ClusterStatus.Builder status = state.status(System.nanoTime());
        addRaftDetails.accept(status);
        return status.build();
    }

    public JobList jobs(GetJobsRequest request) {
        return new JobSearch(state, System.nanoTime()).find(request);
    }

    public RecentCycles cycles() {
        return cycles;
    }

    /** The next status after that cycle on the way to {@code present}, whose own facts it shares. */
    public Optional<ClusterStatus> statusAfter(long cycle, ClusterStatus present) {
        if (cycle >= present.getCycle()) {
            return Optional.empty();
        }
        return cycles.after(cycle)
                .filter(past -> past.getCycle() < present.getCycle())
                .map(past -> {
                    ClusterStatus.Builder status = past.toBuilder().setNode(present.getNode());
                    addRaftDetails.accept(status);
                    return (present.hasProblem() ? status.setProblem(present.getProblem()) : status).build();
                })
                .or(() -> Optional.of(present));
    }

    public History history() {
        return History.newBuilder().addAllRecords(cluster().history()).build();
    }

    /** Returns false if the time runs out first. */
    public synchronized boolean await(Predicate<ClusterView> condition, long deadlineNanos)
            throws InterruptedException {
        while (!condition.test(cluster())) {
            long leftNanos = deadlineNanos - System.nanoTime();
            if (leftNanos <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
        }
        return true;
    }
}
