package io.evenkeel.cli.cluster;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.client.UnreachableException;
import io.evenkeel.client.internal.channel.Endpoint;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.GetStatusRequest;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Durations;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The status of each cycle, from one healthy endpoint after another. A cycle may come twice or be missed. */
final class StatusFeed {
    private static final Duration RETRY = Duration.ofMillis(500);

    private final AdminClient cluster;
    private final Terminal terminal;
    private @Nullable Stream stream;
    private Duration cycle = Duration.ofSeconds(1);
    private boolean everReached;
    private boolean inOutage;

    private record Stream(Endpoint endpoint, BlockingClientCall<?, ClusterStatus> call) {}

    StatusFeed(AdminClient cluster, Terminal terminal) {
        this.cluster = cluster;
        this.terminal = terminal;
    }

    /** Waits out any outage, unless no endpoint has ever answered. */
    ClusterStatus next() throws InterruptedException {
        ClusterStatus status;
        do {
            status = stream == null ? open() : read(stream);
        } while (status == null);
        String cycleText = status.getSettingsMap().get(PolicySettings.CYCLE.key());
        cycle = cycleText == null ? cycle : Durations.parse(cycleText);
        return status;
    }

    private @Nullable ClusterStatus open() throws InterruptedException {
        EndpointSearch.Found found;
        try {
            found = cluster.find();
        } catch (UnreachableException e) {
            if (!everReached) {
                throw e;
            }
            waitOut(String.valueOf(e.getMessage()));
            return null;
        }
        everReached = true;
        ClusterStatus status = found.status();
        if (status.hasProblem()) {
            waitOut(status.getNode() + ": " + status.getProblem());
            return null;
        }
        if (inOutage) {
            terminal.note("recording from " + status.getNode());
            inOutage = false;
        }
        stream = new Stream(
                found.endpoint(),
                AdminServiceGrpc.newBlockingV2Stub(found.endpoint().channel())
                        .watchStatus(GetStatusRequest.getDefaultInstance()));
        return status;
    }

    private @Nullable ClusterStatus read(Stream from) throws InterruptedException {
        String trouble;
        try {
            ClusterStatus status =
                    from.call().read(cycle.multipliedBy(2).plusSeconds(1).toNanos(), NANOSECONDS);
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
        Thread.sleep(Math.min(RETRY.toMillis(), cycle.toMillis() / 2));
    }
}
