package io.evenkeel.internal.ratis.replication;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;

/**
 * One thread's appends to one follower, one at a time. They are most of what a node ever sends, and a message on an
 * open stream costs a fraction of a call. After any failure the stream is of no further use.
 */
final class AppendStream implements AutoCloseable {
    private final ClientCall<AppendEntriesRequestProto, AppendEntriesReplyProto> call;
    private CompletableFuture<AppendEntriesReplyProto> awaited = new CompletableFuture<>();
    private Status ending = Status.OK;

    AppendStream(Channel follower) {
        call = follower.newCall(RaftMethods.APPEND, CallOptions.DEFAULT);
        call.start(new Answers(), new Metadata());
        call.request(Integer.MAX_VALUE);
    }

    AppendEntriesReplyProto exchange(AppendEntriesRequestProto request, long patienceNanos) throws IOException {
        CompletableFuture<AppendEntriesReplyProto> reply = expect();
        call.sendMessage(request);
        try {
            return reply.get(patienceNanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } catch (TimeoutException e) {
            // The cause tells the link that it may have gone dead.
            call.cancel("no answer in time", e);
            throw new IOException("no answer in time", e);
        } catch (ExecutionException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private synchronized CompletableFuture<AppendEntriesReplyProto> expect() throws IOException {
        if (!ending.isOk()) {
            throw new IOException(ending.asException());
        }
        awaited = new CompletableFuture<>();
        return awaited;
    }

    @Override
    public void close() {
        call.cancel("no longer needed", null);
    }

    private final class Answers extends ClientCall.Listener<AppendEntriesReplyProto> {
        @Override
        public void onMessage(AppendEntriesReplyProto reply) {
            synchronized (AppendStream.this) {
                awaited.complete(reply);
            }
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            synchronized (AppendStream.this) {
                ending = status.isOk() ? Status.UNAVAILABLE.withDescription("the follower ended the stream") : status;
                awaited.completeExceptionally(ending.asException());
            }
        }
    }
}
