package io.evenkeel.cli.cluster;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.client.UnreachableException;
import io.evenkeel.client.internal.channel.Endpoint;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.GetStatusRequest;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Durations;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The status of each cycle, from one healthy endpoint after another, each going on where the last left off. A cycle may
 * come twice, and is missed only if the endpoint no longer has it.
 */
final class StatusFeed {
    private static final Duration RETRY = Duration.ofMillis(250);
    private static final int REPEAT_MILLIS = 500;
    private static final Duration SILENCE = Duration.ofSeconds(3);

    private final AdminClient cluster;
    private final Terminal terminal;
    private @Nullable Stream stream;
    private @Nullable ClusterStatus newest;
    private long newestCameNanos;
    private volatile @Nullable Long stopNanos;
    private boolean saidWaiting;
    private boolean inOutage;
    private boolean ended;

    private record Stream(Endpoint endpoint, BlockingClientCall<?, ClusterStatus> call) {}

    StatusFeed(AdminClient cluster, Terminal terminal) {
        this.cluster = cluster;
        this.terminal = terminal;
    }

    /** Ends the feed once the cycles up to now have come, or cannot. Any thread may call it. */
    void stop() {
        stopNanos = System.nanoTime();
    }

    /** Empty at the end. Until {@link #stop} it waits out any outage, unless no endpoint has ever answered. */
    Optional<ClusterStatus> next() throws InterruptedException {
        while (!ended) {
            ClusterStatus status = stream == null ? open() : read(stream);
            if (status != null) {
                take(status);
                return Optional.of(status);
            }
        }
        return Optional.empty();
    }

    private void take(ClusterStatus status) {
        Long stop = stopNanos;
        if (newest == null || status.getCycle() > newest.getCycle()) {
            newest = status;
            newestCameNanos = System.nanoTime();
        } else if (stop != null) {
            // A repeat, so the node has nothing newer. Any cycle that has ended since is waiting for an entry.
            Duration cycle = Durations.parse(status.getSettingsOrDefault(PolicySettings.CYCLE.key(), "1s"));
            ended = stop - newestCameNanos < cycle.toNanos();
            if (!ended && !saidWaiting) {
                saidWaiting = true;
                terminal.note("waiting up to " + Timing.ROUND.toSeconds() + " s for the last rows to reach the log");
            }
        }
    }

    private @Nullable ClusterStatus open() throws InterruptedException {
        EndpointSearch.Found found;
        try {
            found = cluster.find();
        } catch (UnreachableException e) {
            if (newest == null && !inOutage) {
                throw e;
            }
            ended = stopNanos != null;
            waitOut(String.valueOf(e.getMessage()));
            return null;
        }

        ClusterStatus status = found.status();
        if (status.hasProblem()) {
            ended = stopNanos != null;
            waitOut(status.getNode() + ": " + status.getProblem());
            return null;
        }
        if (inOutage) {
            terminal.note("recording from " + status.getNode());
            inOutage = false;
        }
        GetStatusRequest request = GetStatusRequest.newBuilder()
                .setAfterCycle((newest == null ? status : newest).getCycle())
                .setRepeatMillis(REPEAT_MILLIS)
                .build();
        stream = new Stream(
                found.endpoint(),
                AdminServiceGrpc.newBlockingV2Stub(found.endpoint().channel()).watchStatus(request));
        return newest == null ? status : null;
    }

    private @Nullable ClusterStatus read(Stream from) throws InterruptedException {
        String trouble;
        try {
            ClusterStatus status = from.call().read(SILENCE.toNanos(), NANOSECONDS);
            if (status != null && !status.hasProblem()) {
                return status;
            }
            trouble = from.endpoint().address() + ": " + (status == null ? "it is stopping" : status.getProblem());
        } catch (StatusException e) {
            trouble = from.endpoint().failed(e.getStatus());
        } catch (TimeoutException e) {
            trouble = from.endpoint().failed(Status.DEADLINE_EXCEEDED);
        }
        from.call().cancel("moving on", null);
        stream = null;
        waitOut("lost " + trouble);
        return null;
    }

    private void waitOut(String trouble) throws InterruptedException {
        if (!inOutage) {
            terminal.note(trouble + "; trying again");
            inOutage = true;
        }
        Thread.sleep(RETRY.toMillis());
    }
}
