package io.evenkeel.internal.api;

import io.evenkeel.internal.application.participant.ParticipantSlot;
import io.evenkeel.internal.status.LeaderChanges;
import io.evenkeel.internal.status.LocalView;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.v1.GetLeaderRequest;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.evenkeel.proto.v1.ParticipateRequest;
import io.evenkeel.proto.v1.ParticipateResponse;
import io.evenkeel.proto.v1.WatchLeaderRequest;
import io.evenkeel.state.job.Jobs;
import io.grpc.stub.StreamObserver;
import io.netty.channel.EventLoopGroup;
import java.util.function.Predicate;

/** Who leads, and the way in for a program that acts when this node does. */
final class LeaderApi extends LeaderServiceGrpc.LeaderServiceImplBase {
    private static final int MAX_WATCHERS = 10_000;

    private final LocalView view;
    private final ParticipantSlot participantSlot;
    private final EventLoopGroup loop;
    private final Watchers<LeaderInfo> watchers;

    LeaderApi(LocalView view, ParticipantSlot participantSlot, EventLoopGroup loop) {
        this.participantSlot = participantSlot;
        this.loop = loop;
        this.view = view;
        LeaderChanges changes = new LeaderChanges(view.state(), System.nanoTime());
        this.watchers = new Watchers<>(MAX_WATCHERS, this::leader, () -> news(changes), loop);
        view.onState(watchers::changed);
    }

    @Override
    public void getLeader(GetLeaderRequest request, StreamObserver<LeaderInfo> answer) {
        if (JobRequests.accepts(request.getJob(), answer)) {
            Replies.send(leader(request.getJob()), answer);
        }
    }

    @Override
    public void watchLeader(WatchLeaderRequest request, StreamObserver<LeaderInfo> stream) {
        if (JobRequests.accepts(request.getJob(), stream)) {
            watchers.add(request.getJob(), stream, request.getRepeatMillis());
        }
    }

    @Override
    public StreamObserver<ParticipateRequest> participate(StreamObserver<ParticipateResponse> stream) {
        return participantSlot.attach(stream, loop);
    }

    private LeaderInfo leader(String asked) {
        return view.state().leader(jobOf(asked), System.nanoTime()).toBuilder()
                .setJob(asked)
                .build();
    }

    private Predicate<String> news(LeaderChanges changes) {
        Predicate<String> changed = changes.until(view.state(), System.nanoTime());
        return asked -> changed.test(jobOf(asked));
    }

    private static String jobOf(String asked) {
        return asked.isEmpty() ? Jobs.DEFAULT : asked;
    }

    void close() {
        participantSlot.close();
        watchers.close();
    }
}
