package io.evenkeel.chaos.workload;

import io.evenkeel.EvenkeelException;
import io.evenkeel.Leadership;
import io.evenkeel.LeadershipListener;
import io.evenkeel.chaos.history.Kind;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.MemberStatus;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Reports a node's callbacks, and what changes in its status. */
final class Observer implements LeadershipListener {
    private static final long LOOK_MILLIS = 80;
    private static final long LINGER_MILLIS = 40;
    private static final long AIM_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Reporter reporter;
    private final Semaphore alerts = new Semaphore(0);
    private volatile long aimedUntilNanos = System.nanoTime();
    private long cycle;
    private String members = "";
    private long running;
    private int namedJobs;
    private long intendedToken;
    private long movedToken;
    private long healthNanos = System.nanoTime();

    Observer(Reporter reporter) {
        this.reporter = reporter;
    }

    /** For a moment, looks closely and lingers in each callback, so that a fault can hit one step of a hand-over. */
    void aim() {
        aimedUntilNanos = System.nanoTime() + AIM_NANOS;
        alerts.release();
    }

    @Override
    public void onElected(Leadership turn) {
        reporter.report(Kind.ELECTED, turn.token());
        reporter.isValid(turn);
    }

    @Override
    public void onDraining(Leadership turn) throws InterruptedException {
        reach(Kind.DRAINING, turn);
    }

    @Override
    public void onRevoked(Leadership turn) throws InterruptedException {
        reach(Kind.REVOKED, turn);
        reporter.report(Kind.RELEASING, turn.token());
    }

    @Override
    public void onFailed(EvenkeelException cause) {
        reporter.report(Kind.FAILED, 0, 0, String.valueOf(cause.getMessage()));
    }

    private void reach(Kind step, Leadership turn) throws InterruptedException {
        reporter.report(step, turn.token());
        if (isAimed()) {
            Thread.sleep(LINGER_MILLIS);
        }
        reporter.isValid(turn);
    }

    /** Never returns. */
    void watch(Supplier<ClusterStatus> node) throws InterruptedException {
        while (true) {
            ClusterStatus status = node.get();
            // A node that is replaying its log passes through old hand-overs, but knows no leader.
            if (status.hasLeader()) {
                reportHandover(status);
                reportJobs(status);
            }
            reportMembers(status);
            if (status.getCycle() != cycle) {
                cycle = status.getCycle();
                reporter.report(Kind.CYCLE, 0, cycle, status.getDigest());
            }
            reportHealth(status);
            alerts.tryAcquire(isAimed() ? 1 : LOOK_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private void reportHandover(ClusterStatus status) {
        String id = reporter.id();
        if (status.getHandover().getFrom().equals(id) && intendedToken != status.getToken()) {
            intendedToken = status.getToken();
            reporter.report(
                    Kind.INTENDED, intendedToken, 0, status.getHandover().getReason());
        }
        if (status.getLeader().equals(id) && status.getRaftLeader().equals(id) && movedToken != status.getToken()) {
            movedToken = status.getToken();
            reporter.report(Kind.RAFT_MOVED, movedToken);
        }
    }

    private void reportJobs(ClusterStatus status) {
        if (status.getNamedJobs() < namedJobs) {
            reporter.report(Kind.JOBS_LEFT, 0, status.getNamedJobs(), "");
        }
        namedJobs = status.getNamedJobs();
    }

    private void reportHealth(ClusterStatus status) {
        if (System.nanoTime() - healthNanos >= TimeUnit.MILLISECONDS.toNanos(LOOK_MILLIS)) {
            healthNanos = System.nanoTime();
            boolean well = status.hasLeader() && !status.hasProblem() && !status.hasHandover();
            reporter.report(Kind.HEALTH, well ? status.getToken() : 0);
        }
    }

    private void reportMembers(ClusterStatus status) {
        String ids = status.getMembersList().stream().map(MemberStatus::getId).collect(Collectors.joining(","));
        long count = status.getMembersList().stream()
                .filter(member -> member.hasAverage() && !member.hasWhy())
                .count();
        if (!ids.equals(members) || count != running) {
            members = ids;
            running = count;
            reporter.report(Kind.MEMBERS, 0, count, ids);
        }
    }

    private boolean isAimed() {
        return aimedUntilNanos - System.nanoTime() > 0;
    }
}
