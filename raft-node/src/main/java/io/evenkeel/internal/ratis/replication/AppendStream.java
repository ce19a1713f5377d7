package io.evenkeel.internal.ratis.replication;

import io.evenkeel.internal.protocol.Timing;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;

/**
 * One thread's appends to one follower, one at a time. They are most of what a node ever sends, and a message on an
 * open stream costs a fraction of a call. After any failure the stream is of no further use.
 *
 * <p>An append is answered only once it is on disk. To tell a slow disk from a lost follower, the sender asks meanwhile
 * whether it is {@link #STILL_WRITING}, and waits for as long as it is.
 */
final class AppendStream implements AutoCloseable {
    static final AppendEntriesRequestProto ARE_YOU_THERE =
            AppendEntriesRequestProto.newBuilder().setLeaderTerm(-1).build();
    static final AppendEntriesReplyProto STILL_WRITING =
            AppendEntriesReplyProto.newBuilder().setTerm(-1).build();

    private final ClientCall<AppendEntriesRequestProto, AppendEntriesReplyProto> call;
    private final Timing timing;
    /** An empty one ends them. A follower has at most two on their way, so any that finds no room is dropped. */
    private final BlockingQueue<Optional<AppendEntriesReplyProto>> answers = new LinkedBlockingQueue<>(4);

    private volatile Status ending = Status.OK;

    AppendStream(Channel follower, Timing timing) {
        this.timing = timing;
        call = follower.newCall(RaftMethods.APPEND, CallOptions.DEFAULT);
        call.start(new Answers(), new Metadata());
        call.request(Integer.MAX_VALUE);
    }

    AppendEntriesReplyProto exchange(AppendEntriesRequestProto request, Runnable stillWriting) throws IOException {
        call.sendMessage(request);
        try {
            AppendEntriesReplyProto answer = nextAnswer();
            while (answer.equals(STILL_WRITING)) {
                stillWriting.run();
                answer = nextAnswer();
            }
            return answer;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } catch (TimeoutException e) {
            // The cause tells the link that it may have gone dead.
            call.cancel("no answer in time", e);
            throw new IOException("no answer in time", e);
        }
    }

    private AppendEntriesReplyProto nextAnswer() throws IOException, InterruptedException, TimeoutException {
        Optional<AppendEntriesReplyProto> answer = answers.poll(timing.heartbeatNanos(), TimeUnit.NANOSECONDS);
        if (answer == null) {
            call.sendMessage(ARE_YOU_THERE);
            answer = answers.poll(timing.silenceNanos() / 2 - timing.heartbeatNanos(), TimeUnit.NANOSECONDS);
        }
        if (answer == null) {
            throw new TimeoutException();
        }
        return answer.orElseThrow(() -> new IOException(ending.asException()));
    }

    @Override
    public void close() {
        call.cancel("no longer needed", null);
    }

    private final class Answers extends ClientCall.Listener<AppendEntriesReplyProto> {
        @Override
        public void onMessage(AppendEntriesReplyProto reply) {
            answers.offer(Optional.of(reply));
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            ending = status.isOk() ? Status.UNAVAILABLE.withDescription("the follower ended the stream") : status;
            answers.offer(Optional.empty());
        }
    }
}
