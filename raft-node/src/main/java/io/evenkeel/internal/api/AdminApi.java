package io.evenkeel.internal.api;

import io.evenkeel.internal.status.JobHistory;
import io.evenkeel.internal.status.LocalView;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.DrainMemberRequest;
import io.evenkeel.proto.v1.DrainResult;
import io.evenkeel.proto.v1.GetHistoryRequest;
import io.evenkeel.proto.v1.GetJobsRequest;
import io.evenkeel.proto.v1.GetStatusRequest;
import io.evenkeel.proto.v1.History;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.JobList;
import io.evenkeel.proto.v1.RaiseVersionRequest;
import io.evenkeel.proto.v1.RemoveMemberRequest;
import io.evenkeel.proto.v1.RestoreMemberRequest;
import io.evenkeel.proto.v1.SetModeRequest;
import io.evenkeel.proto.v1.SetSettingsRequest;
import io.evenkeel.proto.v1.TransferJobRequest;
import io.evenkeel.proto.v1.TransferRequest;
import io.evenkeel.state.job.Jobs;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.netty.channel.EventLoopGroup;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Status, history and an operator's changes. */
final class AdminApi extends AdminServiceGrpc.AdminServiceImplBase {
    private static final int MAX_WATCHERS = 64;
    private static final int MAX_UNSENT_ANSWERS = 64;
    private static final int MAX_CHANGES = 8;
    private static final int MAX_JOBS_LISTED = 1_000;

    private interface Change<T> {
        T make(long deadlineNanos) throws InterruptedException;
    }

    private final LocalView view;
    private final ClusterChanges changes;
    private final Watchers<ClusterStatus> watchers;
    private final ExecutorService pool;
    private final Semaphore unsentAnswers = new Semaphore(MAX_UNSENT_ANSWERS);

    AdminApi(LocalView view, ClusterChanges changes, EventLoopGroup loop, Threads threads) {
        this.view = view;
        this.changes = changes;
        this.watchers = new Watchers<>(MAX_WATCHERS, cluster -> view.status(), loop);
        this.pool = threads.pool("admin", MAX_CHANGES);
        view.onEntry(watchers::changed);
    }

    @Override
    public void getStatus(GetStatusRequest request, StreamObserver<ClusterStatus> answer) {
        sendLarge(view::status, answer);
    }

    @Override
    public void watchStatus(GetStatusRequest request, StreamObserver<ClusterStatus> stream) {
        watchers.add("", stream, request.getRepeatMillis(), (sent, present) -> {
            if (sent == null && !request.hasAfterCycle()) {
                return Optional.of(present);
            }
            return view.statusAfter(Math.max(request.getAfterCycle(), sent == null ? 0 : sent.getCycle()), present);
        });
    }

    @Override
    public void getHistory(GetHistoryRequest request, StreamObserver<History> answer) {
        if (!JobRequests.accepts(request.getJob(), answer)) {
            return;
        }
        List<HistoryRecord> all =
                request.getJob().isEmpty() ? view.cluster().history() : JobHistory.of(view.cluster(), request.getJob());
        int count = request.getLimit() <= 0 ? all.size() : Math.min(request.getLimit(), all.size());
        sendLarge(History.newBuilder().addAllRecords(all.subList(all.size() - count, all.size()))::build, answer);
    }

    @Override
    public void getJobs(GetJobsRequest request, StreamObserver<JobList> answer) {
        if (JobRequests.accepts(request.getName(), answer)) {
            int limit = request.getLimit() <= 0 ? MAX_JOBS_LISTED : Math.min(request.getLimit(), MAX_JOBS_LISTED);
            sendLarge(() -> view.jobs(request.toBuilder().setLimit(limit).build()), answer);
        }
    }

    @Override
    public void transfer(TransferRequest request, StreamObserver<HistoryRecord> answer) {
        change(deadline -> changes.transfer(Jobs.DEFAULT, request.getTo(), deadline), answer);
    }

    @Override
    public void transferJob(TransferJobRequest request, StreamObserver<HistoryRecord> answer) {
        if (request.getJob().isEmpty()) {
            answer.onError(Replies.refusal(Status.INVALID_ARGUMENT, "no job was given"));
        } else if (JobRequests.accepts(request.getJob(), answer)) {
            change(deadline -> changes.transfer(request.getJob(), request.getTo(), deadline), answer);
        }
    }

    @Override
    public void drainMember(DrainMemberRequest request, StreamObserver<DrainResult> answer) {
        change(deadline -> changes.drain(request.getId(), deadline), answer);
    }

    @Override
    public void restoreMember(RestoreMemberRequest request, StreamObserver<ClusterStatus> answer) {
        change(deadline -> changes.restore(request.getId(), deadline), answer);
    }

    @Override
    public void setMode(SetModeRequest request, StreamObserver<ClusterStatus> answer) {
        change(deadline -> changes.setMode(request.getMode(), deadline), answer);
    }

    @Override
    public void setSettings(SetSettingsRequest request, StreamObserver<ClusterStatus> answer) {
        change(deadline -> changes.setSettings(request.getSettingsMap(), deadline), answer);
    }

    @Override
    public void raiseVersion(RaiseVersionRequest request, StreamObserver<ClusterStatus> answer) {
        change(changes::raiseVersion, answer);
    }

    @Override
    public void removeMember(RemoveMemberRequest request, StreamObserver<ClusterStatus> answer) {
        change(deadline -> changes.remove(request.getId(), deadline), answer);
    }

    /** An answer stays in memory until its caller reads it, so only so many may wait. */
    private <T> void sendLarge(Supplier<T> value, StreamObserver<T> answer) {
        if (!unsentAnswers.tryAcquire()) {
            answer.onError(Replies.refusal(Status.RESOURCE_EXHAUSTED, "too many answers are waiting to be read"));
            return;
        }
        ServerCallStreamObserver<T> call = (ServerCallStreamObserver<T>) answer;
        call.setOnCancelHandler(unsentAnswers::release);
        call.setOnCloseHandler(unsentAnswers::release);
        Replies.send(value.get(), answer);
    }

    private <T> void change(Change<T> change, StreamObserver<T> answer) {
        Deadline callers = Context.current().getDeadline();
        long allowedNanos = callers == null ? Long.MAX_VALUE : callers.timeRemaining(TimeUnit.NANOSECONDS);
        long deadline = System.nanoTime() + Math.min(allowedNanos, changes.patienceNanos());
        Replies.send(Replies.from(pool, () -> change.make(deadline)), answer);
    }

    void close() {
        watchers.close();
        pool.shutdownNow();
    }
}
