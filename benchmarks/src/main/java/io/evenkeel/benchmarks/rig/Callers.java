package io.evenkeel.benchmarks.rig;

import io.evenkeel.proto.v1.GetLeaderRequest;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.grpc.ManagedChannel;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Keeps a fixed number of {@code GetLeader} calls in flight. */
public final class Callers implements StreamObserver<LeaderInfo> {
    private static final int IN_FLIGHT = 64;

    private final LeaderServiceGrpc.LeaderServiceStub server;
    private final long deadline;
    private final AtomicLong answered = new AtomicLong();
    private final CountDownLatch done = new CountDownLatch(IN_FLIGHT);
    private volatile @Nullable Throwable failure;

    private Callers(ManagedChannel channel, Duration time) {
        server = LeaderServiceGrpc.newStub(channel);
        deadline = System.nanoTime() + time.toNanos();
    }

    /** The number of calls answered. */
    public static long callFor(ManagedChannel channel, Duration time) throws InterruptedException {
        Callers callers = new Callers(channel, time);
        for (int i = 0; i < IN_FLIGHT; i++) {
            callers.onCompleted();
        }
        if (!callers.done.await(time.plus(Lab.PATIENCE).toSeconds(), TimeUnit.SECONDS) || callers.failure != null) {
            throw new IllegalStateException("a call was not answered: " + callers.failure);
        }
        return callers.answered.get();
    }

    @Override
    public void onNext(LeaderInfo answer) {
        answered.incrementAndGet();
    }

    @Override
    public void onError(Throwable cause) {
        failure = cause;
        done.countDown();
    }

    @Override
    public void onCompleted() {
        if (System.nanoTime() < deadline) {
            server.getLeader(GetLeaderRequest.getDefaultInstance(), this);
        } else {
            done.countDown();
        }
    }
}
