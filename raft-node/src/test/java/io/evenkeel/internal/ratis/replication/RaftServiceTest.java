package io.evenkeel.internal.ratis.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.internal.protocol.Timing;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.server.RaftServer;
import org.junit.jupiter.api.Test;

class RaftServiceTest {
    private final AtomicInteger reachedRatis = new AtomicInteger();
    private final CompletableFuture<AppendEntriesReplyProto> reply = new CompletableFuture<>();
    private final RaftServer ratis = (RaftServer) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {RaftServer.class}, (proxy, method, args) -> {
                reachedRatis.incrementAndGet();
                return reply.join();
            });
    private final RaftService service = new RaftService(
            () -> ratis,
            new Arrivals(),
            new PreVoteThrottle(
                    Timing.of(Duration.ofSeconds(2), Duration.ZERO, Duration.ZERO), new SplittableRandom(1), 0),
            Runnable::run);

    @Test
    void repeatedAppendWaitsForTheOneThatItRepeats() throws InterruptedException {
        Thread first = append();
        await().until(() -> reachedRatis.get() == 1);
        Thread repeat = append();
        try {
            await().until(() -> repeat.getState() == Thread.State.BLOCKED || reachedRatis.get() == 2);
            assertThat(reachedRatis).hasValue(1);
        } finally {
            reply.complete(AppendEntriesReplyProto.getDefaultInstance());
        }
        first.join();
        repeat.join();
        assertThat(reachedRatis).hasValue(2);
    }

    private Thread append() {
        Thread thread = new Thread(
                new FutureTask<>(() -> service.append(ratis, AppendEntriesRequestProto.getDefaultInstance())));
        thread.start();
        return thread;
    }
}
