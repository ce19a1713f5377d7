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
    private static final int MESSAGES_PER_SECOND = 1_000;
    private static final int MESSAGES_PER_SECOND_AND_JOB = 4;
    // The news of a thousand jobs fills the stream for a moment, even if it is being read.
    private static final int MAX_UNREAD_ANSWERS = 100;
    private static final long LOAD_FRESH_NANOS = TimeUnit.SECONDS.toNanos(5);

    private record Load(double percent, long heardNanos) {}

    private final ParticipantSlot slot;
    private final ServerCallStreamObserver<ParticipateResponse> stream;
    private volatile @Nullable Load load;
    private @Nullable Future<?> beats;
    private int silentBeats;
    private int unreadAnswers;
    private int maxMessagesPerSecond = MESSAGES_PER_SECOND;
    private long secondBeganNanos = System.nanoTime();
    private int messagesThisSecond;
    private boolean ended;

    Participant(ParticipantSlot slot, StreamObserver<ParticipateResponse> stream) {
        this.slot = slot;
        this.stream = (ServerCallStreamObserver<ParticipateResponse>) stream;
        // With a handler in place, sending to a caller that has just gone does not throw.
        this.stream.setOnCancelHandler(this::broke);
    }

    void welcome(NodeConfig config, ScheduledExecutorService loop) {
        maxMessagesPerSecond += MESSAGES_PER_SECOND_AND_JOB * config.jobs().size();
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
        synchronized (slot) {
            if (ended) {
                return;
            }
            ended = true;
            if (beats != null) {
                beats.cancel(false);
            }
            slot.detach(this, why);
            if (why.isOk()) {
                stream.onCompleted();
            } else {
                stream.onError(why.asRuntimeException());
            }
        }
    }

    @Override
    public void onNext(ParticipateRequest request) {
        synchronized (slot) {
            if (ended) {
                return;
            }
            if (isFlooding(System.nanoTime())) {
                end(Status.RESOURCE_EXHAUSTED.withDescription(
                        "more than " + maxMessagesPerSecond + " messages came in a second"));
            } else {
                obey(request);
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

    private void obey(ParticipateRequest request) {
        switch (request.getKindCase()) {
            case ASK -> answer(request.getAsk().getEcho());
            case STOPPED ->
                slot.turnOf(this, request.getStopped().getJob())
                        .ifPresent(turn -> turn.stopped(request.getStopped().getToken()));
            case RESIGN -> {
                ParticipateRequest.Resign resign = request.getResign();
                slot.turnOf(this, resign.getJob())
                        .ifPresent(turn -> turn.resign(resign.getToken(), resign.getFailure()));
            }
            case COST ->
                slot.turnOf(this, request.getCost().getJob())
                        .ifPresent(turn -> turn.costs(request.getCost().getPercent()));
            case LOAD -> load = new Load(request.getLoad().getPercent(), System.nanoTime());
            case LEAVE -> slot.leave();
            case KIND_NOT_SET ->
                end(Status.INVALID_ARGUMENT.withDescription(
                        "a message must be ask, stopped, resign, load, cost or leave"));
        }
    }

    private void answer(long echo) {
        unreadAnswers = stream.isReady() ? 0 : unreadAnswers + 1;
        if (unreadAnswers > MAX_UNREAD_ANSWERS) {
            end(Status.RESOURCE_EXHAUSTED.withDescription("the answers are not being read"));
            return;
        }
        silentBeats = 0;
        Remaining.Builder answer = Remaining.newBuilder().setEcho(echo);
        ParticipantTurn.fill(answer, slot.turnsOf(this));
        send(ParticipateResponse.newBuilder().setRemaining(answer));
    }

    private boolean isFlooding(long nowNanos) {
        if (nowNanos - secondBeganNanos >= TimeUnit.SECONDS.toNanos(1)) {
            secondBeganNanos = nowNanos;
            messagesThisSecond = 0;
        }
        return ++messagesThisSecond > maxMessagesPerSecond;
    }

    private void beat() {
        synchronized (slot) {
            if (++silentBeats > MAX_SILENT_BEATS) {
                end(Status.DEADLINE_EXCEEDED.withDescription("no ask came for half a lease"));
            }
        }
    }

    private void broke() {
        end(Status.CANCELLED.withDescription("the stream broke"));
    }
}
