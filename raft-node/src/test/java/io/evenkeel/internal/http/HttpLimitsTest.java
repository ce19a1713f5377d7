package io.evenkeel.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.proto.v1.History;
import io.evenkeel.proto.v1.HistoryRecord;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HttpLimitsTest {
    private static final String PROBE = "GET /leader HTTP/1.1\r\n\r\n";
    private static final String HISTORY = "GET /history HTTP/1.1\r\n\r\n";
    private static final long MILLI = 1_000_000;

    /** More than the kernel will take off the node's hands. */
    private static final int HUGE_BYTES = 12 * 1024 * 1024;

    private final List<AutoCloseable> opened = new ArrayList<>();

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @Test
    void oversizedRequestsAreRefusedWithoutWaitingForTheirEnd() throws IOException {
        FakeNode node = node(HttpLimits.DEFAULT);

        assertThat(Wire.exchange(node, "GET /" + "a".repeat(3_000)).code()).isEqualTo(414);
        assertThat(Wire.exchange(node, "GET / HTTP/1.1\r\nA: " + "a".repeat(17_000))
                        .code())
                .isEqualTo(431);
        assertThat(Wire.exchange(node, "GET / HTTP/1.1\r\nContent-Length: 999999999\r\n\r\n")
                        .code())
                .isEqualTo(413);
        assertThat(Wire.exchange(node, "GET / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n")
                        .code())
                .isEqualTo(413);
    }

    @Test
    void anotherProtocolIsToldWhatThisPortSpeaksAndDropped() throws IOException {
        Wire wire = wire(node(HttpLimits.DEFAULT)).send("hello there\r\n");

        assertThat(wire.reply().body()).contains("plain HTTP/1.1");
        assertThat(wire.rest()).isEmpty();
    }

    @Test
    void silentAndTricklingClientsAreDropped() throws IOException {
        FakeNode node = node(new HttpLimits(8, 1_000, Duration.ofMillis(200)));
        Wire silent = wire(node);
        Wire trickling = wire(node).send("GET / HTTP/1.1\r\nA: ");

        await().pollInterval(Duration.ofMillis(20)).until(() -> {
            try {
                trickling.send("a");
                return false;
            } catch (IOException dropped) {
                return true;
            }
        });
        assertThat(silent.rest()).isEmpty();
    }

    @Test
    void probeGetsInWhenEveryConnectionIsTaken() throws IOException {
        FakeNode node = node(new HttpLimits(4, 1_000, Duration.ofMinutes(5)));
        List<Wire> squatters = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            squatters.add(wire(node));
            squatters.get(i).send(PROBE).reply();
        }

        assertThat(Wire.get(node, "/leader").code()).isEqualTo(200);
        assertThat(squatters.get(0).rest()).isEmpty();
        assertThat(squatters.get(1).send(PROBE).reply().code()).isEqualTo(200);
    }

    @Test
    void roomIsMadeAtTheCostOfTheClientWithMostConnections() throws IOException {
        InetAddress modest = InetAddress.getByAddress(new byte[] {127, 0, 0, 2});
        InetAddress greedy = InetAddress.getByAddress(new byte[] {127, 0, 0, 3});
        OpenConnections<String> occupancy = new OpenConnections<>(new HttpLimits(3, 1_000, Duration.ZERO));
        occupancy.opened("probe", modest);
        occupancy.opened("first", greedy);
        occupancy.opened("second", greedy);

        assertThat(occupancy.opened("third", greedy)).containsExactly("first");
    }

    @Test
    void clientThatDoesNotReadGetsOneAnswerAndLosesItToTheNext() throws IOException {
        FakeNode node = node(HttpLimits.DEFAULT);
        node.history = History.newBuilder()
                .addRecords(HistoryRecord.newBuilder().setExplanation("x".repeat(HUGE_BYTES)))
                .build();
        Wire deaf = wire(node).send(HISTORY.repeat(30));
        await().until(() -> node.historyReads.get() > 0);

        assertThat(Wire.get(node, "/leader").code()).isEqualTo(200);
        assertThat(Wire.get(node, "/history").body().length()).isGreaterThan(HUGE_BYTES);
        assertThat(deaf.rest().length()).isLessThan(HUGE_BYTES);
        assertThat(node.historyReads).hasValue(2);
    }

    @Test
    void probeOvertakesAQueueOfPages() throws IOException {
        FakeNode node = node(HttpLimits.DEFAULT);
        List<Wire> readers = new ArrayList<>();
        for (int i = 0; i < 50; i++) {
            readers.add(wire(node));
            readers.get(i).send(PROBE).reply();
        }
        Wire prober = wire(node);
        prober.send(PROBE).reply();

        // The thread is held in one request while all the others arrive, the probe last.
        CompletableFuture<Void> held = new CompletableFuture<>();
        CompletableFuture<Void> arrived = new CompletableFuture<>();
        AtomicInteger pagesBeforeProbe = new AtomicInteger();
        var status = node.status.get();
        node.status = () -> {
            held.complete(null);
            arrived.join();
            pagesBeforeProbe.set(node.historyReads.get());
            return status;
        };
        wire(node).send("GET /status HTTP/1.1\r\n\r\n");
        held.join();
        for (Wire reader : readers) {
            reader.send(HISTORY);
        }
        prober.send(PROBE);
        arrived.complete(null);

        assertThat(prober.reply().code()).isEqualTo(200);
        assertThat(pagesBeforeProbe).hasValueLessThan(5);
    }

    @Test
    void floodIsHeldToATenthOfTheTime() {
        TimeBudget budget = new TimeBudget(0);
        long nowNanos = 0;
        for (int job = 0; job < 10_000; job++) {
            nowNanos += budget.restNanos(nowNanos);
            budget.worked(nowNanos, nowNanos + MILLI);
            nowNanos += MILLI;
        }

        assertThat(10_000.0 * MILLI / nowNanos).isBetween(0.1, 0.105);
    }

    @Test
    void ordinaryUseNeverRestsAndAPauseCostsOneShortRest() {
        TimeBudget budget = new TimeBudget(0);

        budget.worked(0, 200 * MILLI);
        assertThat(budget.restNanos(200 * MILLI)).isZero();

        budget.worked(200 * MILLI, 60_000 * MILLI);
        assertThat(budget.restNanos(60_000 * MILLI)).isEqualTo(200 * MILLI);
    }

    private FakeNode node(HttpLimits limits) throws IOException {
        FakeNode node = new FakeNode(limits, 0);
        opened.add(node);
        return node;
    }

    private Wire wire(FakeNode node) throws IOException {
        Wire wire = new Wire(node);
        opened.add(wire);
        return wire;
    }
}
