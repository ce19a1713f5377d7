package io.evenkeel.internal.application.participant;

import static io.evenkeel.Clusters.eventually;

import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.evenkeel.proto.v1.ParticipateRequest;
import io.evenkeel.proto.v1.ParticipateResponse;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A participant that asks by itself, and confirms only when a test says so. */
final class Program implements StreamObserver<ParticipateResponse>, AutoCloseable {
    final List<String> heard = new CopyOnWriteArrayList<>();
    final Map<String, Long> tokens = new ConcurrentHashMap<>();
    volatile long token;
    volatile long deadlineNanos = System.nanoTime();
    volatile long electedNanos;
    volatile int answers;
    volatile int lastMillis;
    volatile boolean asking = true;

    private final CompletableFuture<Status> end = new CompletableFuture<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final ManagedChannel channel;
    private final StreamObserver<ParticipateRequest> requests;

    @SuppressWarnings("FutureReturnValueIgnored") // The asking ends with its timer.
    Program(ManagedChannel channel) {
        this.channel = channel;
        this.requests = LeaderServiceGrpc.newStub(channel).participate(this);
        timer.scheduleWithFixedDelay(this::ask, 0, 25, TimeUnit.MILLISECONDS);
    }

    synchronized void send(ParticipateRequest.Builder request) {
        requests.onNext(request.build());
    }

    synchronized void ask() {
        if (asking) {
            send(ParticipateRequest.newBuilder()
                    .setAsk(ParticipateRequest.Ask.newBuilder().setEcho(System.nanoTime())));
        }
    }

    void confirm(long turn) {
        send(ParticipateRequest.newBuilder()
                .setStopped(ParticipateRequest.Stopped.newBuilder().setToken(turn)));
    }

    void confirm(String job) {
        send(ParticipateRequest.newBuilder()
                .setStopped(
                        ParticipateRequest.Stopped.newBuilder().setJob(job).setToken(tokens.getOrDefault(job, 0L))));
    }

    synchronized void closeItsSide() {
        asking = false;
        requests.onCompleted();
    }

    void await(String event) {
        eventually().until(() -> heard.contains(event));
    }

    boolean isAdmitted() {
        eventually().until(() -> end.isDone() || !heard.isEmpty());
        return !heard.isEmpty();
    }

    void awaitTime() {
        eventually().until(() -> deadlineNanos - System.nanoTime() > 0);
    }

    void awaitAnswers(int count) {
        int until = answers + count;
        eventually().until(() -> answers >= until);
    }

    Status awaitEnd() {
        return end.orTimeout(60, TimeUnit.SECONDS).join();
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // gRPC delivers one message at a time.
    public void onNext(ParticipateResponse message) {
        if (message.hasRemaining()) {
            lastMillis = message.getRemaining().getMillis();
            if (lastMillis > 0) {
                deadlineNanos = message.getRemaining().getEcho() + lastMillis * 980_000L;
            }
            answers++;
            return;
        }
        if (message.hasElected()) {
            electedNanos = System.nanoTime();
            token = message.getElected().getToken();
        }
        String job = message.getElected().getJob()
                + message.getDraining().getJob()
                + message.getRevoked().getJob();
        if (message.hasElected()) {
            tokens.put(job, token);
        }
        heard.add(message.getKindCase().name().toLowerCase(Locale.ROOT)
                + (job.isEmpty() || job.equals("default") ? "" : " " + job));
    }

    @Override
    public void onError(Throwable failure) {
        end.complete(Status.fromThrowable(failure));
    }

    @Override
    public void onCompleted() {
        end.complete(Status.OK);
    }

    /** As a crash would. */
    @Override
    public void close() {
        timer.shutdownNow();
        channel.shutdownNow();
    }
}
