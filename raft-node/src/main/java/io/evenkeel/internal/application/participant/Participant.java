package io.evenkeel.internal.application.participant;

import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.proto.v1.ParticipateRequest;
import io.evenkeel.proto.v1.ParticipateResponse;
import io.evenkeel.proto.v1.ParticipateResponse.Attached;
import io.evenkeel.proto.v1.ParticipateResponse.Remaining;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.OptionalDouble;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One {@code Participate} stream: what it says, and whether it says too much or too little. */
final class Participant implements StreamObserver<ParticipateRequest> {
    private static final int ASKS_PER_LEASE = 8;
    // Counted in beats rather than by the clock, so that a pause of this JVM does not look like the other's silence.
    private static final int MAX_SILENT_BEATS = ASKS_PER_LEASE / 2;
    private static final int MAX_MESSAGES_PER_SECOND = 1_000;
    private static final long LOAD_FRESH_NANOS = TimeUnit.SECONDS.toNanos(5);

    private record Load(double percent, long heardNanos) {}

    private final Participation place;
    private final ServerCallStreamObserver<ParticipateResponse> stream;
    private volatile @Nullable Load load;
    private @Nullable Future<?> beats;
    private int silentBeats;
    private long secondBeganNanos = System.nanoTime();
    private int messagesThisSecond;
    private boolean ended;

    Participant(Participation place, StreamObserver<ParticipateResponse> stream) {
        this.place = place;
        this.stream = (ServerCallStreamObserver<ParticipateResponse>) stream;
        // With a handler in place, sending to a caller that has just gone does not throw.
        this.stream.setOnCancelHandler(this::broke);
    }

    void welcome(NodeConfig config, ScheduledExecutorService loop) {
        long beatMillis = config.failoverTimeout().toMillis() / ASKS_PER_LEASE;
        beats = loop.scheduleWithFixedDelay(this::beat, beatMillis, beatMillis, TimeUnit.MILLISECONDS);
        send(ParticipateResponse.newBuilder()
                .setAttached(Attached.newBuilder()
                        .setNode(config.id())
                        .setAskEveryMillis(Math.toIntExact(beatMillis))
                        .setDrainTimeoutMillis(
                                Math.toIntExact(config.drainTimeout().toMillis()))));
    }

    OptionalDouble load(long nowNanos) {
        Load last = load;
        return last != null && nowNanos - last.heardNanos() < LOAD_FRESH_NANOS
                ? OptionalDouble.of(last.percent())
                : OptionalDouble.empty();
    }

    void send(ParticipateResponse.Builder message) {
        if (!ended) {
            stream.onNext(message.build());
        }
    }

    void end(Status why) {
        synchronized (place) {
            if (ended) {
                return;
            }
            ended = true;
            if (beats != null) {
                beats.cancel(false);
            }
            place.detach(this, why);
            if (why.isOk()) {
                stream.onCompleted();
            } else {
                stream.onError(why.asRuntimeException());
            }
        }
    }

    @Override
    public void onNext(ParticipateRequest request) {
        synchronized (place) {
            if (ended) {
                return;
            }
            if (isFlooding(System.nanoTime())) {
                end(Status.RESOURCE_EXHAUSTED.withDescription(
                        "more than " + MAX_MESSAGES_PER_SECOND + " messages came in a second"));
            } else {
                obey(request, place.turnOf(this));
            }
        }
    }

    @Override
    public void onError(Throwable cause) {
        broke();
    }

    /** This confirms nothing: some libraries close their side by themselves as a program fails. */
    @Override
    public void onCompleted() {
        end(Status.OK.withDescription("it closed the stream"));
    }

    private void obey(ParticipateRequest request, @Nullable ParticipantTurn turn) {
        switch (request.getKindCase()) {
            case ASK -> answer(request.getAsk().getEcho(), turn);
            case STOPPED -> {
                if (turn != null) {
                    turn.stopped(request.getStopped().getToken());
                }
            }
            case RESIGN -> {
                if (turn != null) {
                    turn.resign(
                            request.getResign().getToken(), request.getResign().getFailure());
                }
            }
            case LOAD -> load = new Load(request.getLoad().getPercent(), System.nanoTime());
            case LEAVE -> place.leave();
            case KIND_NOT_SET ->
                end(Status.INVALID_ARGUMENT.withDescription("a message must be ask, stopped, resign, load or leave"));
        }
    }

    private void answer(long echo, @Nullable ParticipantTurn turn) {
        if (!stream.isReady()) {
            end(Status.RESOURCE_EXHAUSTED.withDescription("the answers are not being read"));
            return;
        }
        silentBeats = 0;
        Remaining.Builder answer = Remaining.newBuilder().setEcho(echo);
        if (turn != null) {
            turn.fill(answer);
        }
        send(ParticipateResponse.newBuilder().setRemaining(answer));
    }

    private boolean isFlooding(long nowNanos) {
        if (nowNanos - secondBeganNanos >= TimeUnit.SECONDS.toNanos(1)) {
            secondBeganNanos = nowNanos;
            messagesThisSecond = 0;
        }
        return ++messagesThisSecond > MAX_MESSAGES_PER_SECOND;
    }

    private void beat() {
        synchronized (place) {
            if (++silentBeats > MAX_SILENT_BEATS) {
                end(Status.DEADLINE_EXCEEDED.withDescription("no ask came for half a lease"));
            }
        }
    }

    private void broke() {
        end(Status.CANCELLED.withDescription("the stream broke"));
    }
}
