package io.evenkeel.internal.api;

import io.evenkeel.internal.application.participant.Participation;
import io.evenkeel.internal.status.LocalView;
import io.evenkeel.internal.transport.Replies;
import io.evenkeel.proto.v1.GetLeaderRequest;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.evenkeel.proto.v1.ParticipateRequest;
import io.evenkeel.proto.v1.ParticipateResponse;
import io.evenkeel.proto.v1.WatchLeaderRequest;
import io.grpc.stub.StreamObserver;
import io.netty.channel.EventLoopGroup;

/** Who leads, and the way in for a program that acts when this node does. */
final class LeaderApi extends LeaderServiceGrpc.LeaderServiceImplBase {
    private static final int MAX_WATCHERS = 10_000;

    private final LocalView view;
    private final Participation participation;
    private final EventLoopGroup loop;
    private final Watchers<LeaderInfo> watchers;

    LeaderApi(LocalView view, Participation participation, EventLoopGroup loop) {
        this.participation = participation;
        this.loop = loop;
        this.view = view;
        this.watchers = new Watchers<>(MAX_WATCHERS, view::leader, loop);
        view.onLeaderChange(watchers::changed);
    }

    @Override
    public void getLeader(GetLeaderRequest request, StreamObserver<LeaderInfo> answer) {
        Replies.send(view.leader(), answer);
    }

    @Override
    public void watchLeader(WatchLeaderRequest request, StreamObserver<LeaderInfo> stream) {
        watchers.add(stream, request.getRepeatMillis());
    }

    @Override
    public StreamObserver<ParticipateRequest> participate(StreamObserver<ParticipateResponse> stream) {
        return participation.attach(stream, loop);
    }

    void close() {
        participation.close();
        watchers.close();
    }
}
