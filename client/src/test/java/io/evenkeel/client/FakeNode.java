package io.evenkeel.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.evenkeel.proto.v1.GetLeaderRequest;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.evenkeel.proto.v1.WatchLeaderRequest;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** A gRPC server that says whatever the test tells it to. */
final class FakeNode extends LeaderServiceGrpc.LeaderServiceImplBase implements AutoCloseable {
    private final Map<StreamObserver<LeaderInfo>, String> watchers = new ConcurrentHashMap<>();
    private final Map<String, LeaderInfo> jobs = new HashMap<>();
    private final Queue<Status> refusals = new ArrayDeque<>();
    private final ScheduledExecutorService repeater = Executors.newSingleThreadScheduledExecutor();
    private final int port;
    private Server server;
    private LeaderInfo answer = LeaderInfo.getDefaultInstance();
    private boolean frozen;
    private int reads;

    FakeNode() throws IOException {
        server = listen(0);
        port = server.getPort();
        var unused = repeater.scheduleWithFixedDelay(this::broadcast, 100, 100, MILLISECONDS);
    }

    String address() {
        return "127.0.0.1:" + port;
    }

    int watchers() {
        return watchers.size();
    }

    void says(String leader, long token) {
        says(leader, token, "");
    }

    synchronized void says(String leader, long token, String appAddress) {
        answer = LeaderInfo.newBuilder()
                .setLeader(leader)
                .setToken(token)
                .setAppAddress(appAddress)
                .build();
        broadcast();
    }

    /** Until it is told of a job, it answers for the default one whatever is asked, as the first release does. */
    synchronized void saysOf(String job, String leader, long token, String appAddress) {
        jobs.put(
                job,
                LeaderInfo.newBuilder()
                        .setJob(job)
                        .setLeader(leader)
                        .setToken(token)
                        .setAppAddress(appAddress)
                        .build());
        broadcast();
    }

    synchronized void refusesOnce(Status status) {
        refusals.add(status);
    }

    synchronized int reads() {
        return reads;
    }

    synchronized void knowsNoLeader() {
        answer = answer.toBuilder().clearLeader().build();
        broadcast();
    }

    synchronized void freeze() {
        frozen = true;
    }

    void stop() throws InterruptedException {
        server.shutdownNow().awaitTermination();
    }

    void restart() throws IOException {
        server = listen(port);
    }

    @Override
    public synchronized void getLeader(GetLeaderRequest request, StreamObserver<LeaderInfo> reply) {
        reads++;
        if (!refusals.isEmpty()) {
            reply.onError(refusals.remove().asException());
        } else if (!frozen) {
            reply.onNext(jobs.getOrDefault(request.getJob(), answer));
            reply.onCompleted();
        }
    }

    @Override
    public synchronized void watchLeader(WatchLeaderRequest request, StreamObserver<LeaderInfo> watcher) {
        ((ServerCallStreamObserver<LeaderInfo>) watcher).setOnCancelHandler(() -> watchers.remove(watcher));
        watchers.put(watcher, request.getJob());
        broadcast();
    }

    @Override
    public void close() throws InterruptedException {
        repeater.shutdownNow();
        stop();
    }

    private synchronized void broadcast() {
        if (!frozen) {
            watchers.forEach((watcher, job) -> watcher.onNext(jobs.getOrDefault(job, answer)));
        }
    }

    private Server listen(int at) throws IOException {
        return NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), at))
                .addService(this)
                .build()
                .start();
    }
}
