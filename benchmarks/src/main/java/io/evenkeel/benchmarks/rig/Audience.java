package io.evenkeel.benchmarks.rig;

import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.evenkeel.proto.v1.WatchLeaderRequest;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Many streams of {@code WatchLeader} on one node. */
public final class Audience implements AutoCloseable {
    private static final int STREAMS_PER_CONNECTION = 50;

    private final List<ManagedChannel> channels = new ArrayList<>();
    private final List<Watcher> watchers = new ArrayList<>();

    /** Returns once each has had its first answer or has been turned away. */
    public Audience(Lab lab, int port, int size) throws Exception {
        while (watchers.size() < size) {
            ManagedChannel channel = lab.connect(port);
            channels.add(channel);
            for (int i = 0; i < STREAMS_PER_CONNECTION && watchers.size() < size; i++) {
                Watcher watcher = new Watcher();
                watchers.add(watcher);
                LeaderServiceGrpc.newStub(channel).watchLeader(WatchLeaderRequest.getDefaultInstance(), watcher);
            }
        }
        Lab.await("first answers", () -> watchers.stream().allMatch(each -> each.end != null || each.heard != null));
    }

    /** When the last of those still watching heard of this leader, having waited for that. */
    public long lastToldOf(String leader) throws Exception {
        List<Watcher> watching =
                watchers.stream().filter(each -> each.end == null).toList();
        Lab.await(
                "all to be told",
                () -> watching.stream().allMatch(each -> each.end != null || leader.equals(each.heard)));
        return watching.stream().mapToLong(each -> each.heardNanos).max().orElseThrow();
    }

    public long refused() {
        return watchers.stream()
                .filter(each -> each.end == Status.Code.RESOURCE_EXHAUSTED)
                .count();
    }

    /** Streams that ended in any other way. */
    public long broken() {
        return watchers.stream().filter(each -> each.end != null).count() - refused();
    }

    @Override
    public void close() {
        channels.forEach(ManagedChannel::shutdownNow);
    }

    private static final class Watcher implements StreamObserver<LeaderInfo> {
        volatile long heardNanos;
        volatile @Nullable String heard;
        volatile Status.@Nullable Code end;

        @Override
        public void onNext(LeaderInfo answer) {
            heardNanos = System.nanoTime();
            heard = answer.getLeader();
        }

        @Override
        public void onError(Throwable cause) {
            end = Status.fromThrowable(cause).getCode();
        }

        @Override
        public void onCompleted() {
            end = Status.Code.OK;
        }
    }
}
