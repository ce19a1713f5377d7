package io.evenkeel.client;

import io.evenkeel.client.internal.channel.Endpoint;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.evenkeel.proto.v1.WatchLeaderRequest;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One endpoint's stream of answers, opened again after each failure until it is stopped. Lives on the I/O thread. */
final class EndpointStream {
    interface Reader {
        void answered(EndpointStream stream, LeaderInfo answer);

        void failed(EndpointStream stream);
    }

    private static final int REPEATS_PER_PATIENCE = 4;

    private final Endpoint endpoint;
    private final JobQuery job;
    private final ScheduledExecutorService loop;
    private final Timing timing;
    private final Reader reader;
    private final OneShotTimer timer;
    private @Nullable ClientCall<WatchLeaderRequest, LeaderInfo> call;
    private boolean answering;
    private @Nullable String failure;
    private @Nullable LinkageError linkageError;

    EndpointStream(Endpoint endpoint, JobQuery job, ScheduledExecutorService loop, Timing timing, Reader reader) {
        this.endpoint = endpoint;
        this.job = job;
        this.loop = loop;
        this.timing = timing;
        this.reader = reader;
        this.timer = new OneShotTimer(loop);
    }

    Endpoint endpoint() {
        return endpoint;
    }

    boolean isAnswering() {
        return answering;
    }

    /** What went wrong, if the last thing heard since the start was a failure. */
    @Nullable
    String failure() {
        return failure;
    }

    /** The cause of that failure, if it lay in this JVM's class path and not in the endpoint. */
    @Nullable
    LinkageError linkageError() {
        return linkageError;
    }

    void start() {
        try {
            open();
        } catch (LinkageError e) {
            fail(Status.INTERNAL.withCause(e));
        }
    }

    void stop() {
        timer.clear();
        answering = false;
        failure = null;
        linkageError = null;
        if (call != null) {
            call.cancel("no longer needed", null);
            call = null;
        }
    }

    private void open() {
        ClientCall<WatchLeaderRequest, LeaderInfo> opened =
                endpoint.channel().newCall(LeaderServiceGrpc.getWatchLeaderMethod(), CallOptions.DEFAULT);
        call = opened;
        timer.set(timing.timeout(), () -> fail(Status.DEADLINE_EXCEEDED));
        opened.start(listenerFor(opened), new Metadata());
        opened.request(Integer.MAX_VALUE);
        opened.sendMessage(WatchLeaderRequest.newBuilder()
                .setJob(job.name())
                .setRepeatMillis((int) (timing.patience().toMillis() / REPEATS_PER_PATIENCE))
                .build());
        opened.halfClose();
    }

    private ClientCall.Listener<LeaderInfo> listenerFor(ClientCall<?, ?> opened) {
        return new ClientCall.Listener<>() {
            @Override
            public void onMessage(LeaderInfo answer) {
                whileCurrent(() -> hear(answer));
            }

            @Override
            public void onClose(Status status, Metadata trailers) {
                whileCurrent(() -> fail(status.isOk() ? status.withDescription("it ended the watch") : status));
            }

            private void whileCurrent(Runnable event) {
                loop.execute(() -> {
                    if (opened.equals(call)) {
                        event.run();
                    }
                });
            }
        };
    }

    private void hear(LeaderInfo answer) {
        if (!job.isAnsweredBy(answer)) {
            fail(Status.FAILED_PRECONDITION.withDescription("its release has no named jobs; upgrade it"));
            return;
        }
        answering = true;
        failure = null;
        linkageError = null;
        timer.set(timing.patience(), () -> fail(Status.DEADLINE_EXCEEDED));
        reader.answered(this, answer);
    }

    private void fail(Status status) {
        stop();
        failure = endpoint.failed(status);
        for (Throwable cause = status.getCause(); cause != null && linkageError == null; cause = cause.getCause()) {
            linkageError = cause instanceof LinkageError error ? error : null;
        }
        // Spread out, so that a crowd of clients does not return to a restarted node all at once.
        long patienceNanos = timing.patience().toNanos();
        timer.set(
                Duration.ofNanos(ThreadLocalRandom.current().nextLong(patienceNanos / 4, patienceNanos)), this::start);
        reader.failed(this);
    }
}
