package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.client.UnreachableException;
import io.evenkeel.client.internal.channel.Connections;
import io.evenkeel.client.internal.channel.Endpoint;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.AdminServiceGrpc.AdminServiceBlockingStub;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.GetHistoryRequest;
import io.evenkeel.proto.v1.GetJobsRequest;
import io.evenkeel.proto.v1.History;
import io.evenkeel.proto.v1.JobList;
import io.evenkeel.proto.v1.JobStatus;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/** The admin calls, through whichever endpoint works. A read may be repeated elsewhere; a change is sent once. */
public final class AdminClient implements AutoCloseable {
    private static final long RETRY_MILLIS = 200;
    private static final String TOO_OLD = ": its release is too old for this; upgrade it";

    private final Connections connections;
    private final Duration readTimeout;
    private final Duration changeTimeout;

    public AdminClient(Connections connections, Duration readTimeout, Duration changeTimeout) {
        this.connections = connections;
        this.readTimeout = readTimeout;
        this.changeTimeout = changeTimeout;
    }

    /** From the first healthy endpoint, or else from one that has a problem. */
    public ClusterStatus status() throws InterruptedException {
        return find().status();
    }

    /** With an empty name, the records of all jobs. */
    public History history(String job, int limit) throws InterruptedException {
        GetHistoryRequest request =
                GetHistoryRequest.newBuilder().setJob(job).setLimit(limit).build();
        return read(found -> stub(found.endpoint(), readTimeout).getHistory(request));
    }

    /** Every job that meets the conditions, in name order. {@code check} first sees the answering node's status. */
    public JobList jobs(GetJobsRequest conditions, Consumer<ClusterStatus> check) throws InterruptedException {
        return read(found -> {
            check.accept(found.status());
            JobList.Builder all = JobList.newBuilder();
            GetJobsRequest.Builder next = conditions.toBuilder();
            while (true) {
                JobList page = stub(found.endpoint(), readTimeout).getJobs(next.build());
                all.mergeFrom(page);
                if (page.getJobsCount() >= page.getMatches()) {
                    return all.setMatches(all.getJobsCount()).build();
                }
                next.setAfter(page.getJobs(page.getJobsCount() - 1).getName());
            }
        });
    }

    /** A job that nobody offers has a status too, with no candidates. */
    JobStatus job(String name) throws InterruptedException {
        return jobs(GetJobsRequest.newBuilder().setName(name).build(), status -> {})
                .getJobs(0);
    }

    private <T> T read(Function<EndpointSearch.Found, T> call) throws InterruptedException {
        List<Endpoint> left = new ArrayList<>(connections.endpoints());
        while (true) {
            EndpointSearch.Found found = new EndpointSearch(left, readTimeout).run();
            Endpoint endpoint = found.endpoint();
            try {
                return call.apply(found);
            } catch (StatusRuntimeException e) {
                if (e.getStatus().getCode() == Status.Code.UNIMPLEMENTED) {
                    throw new Failure(endpoint.address() + TOO_OLD, e);
                }
                left.remove(endpoint);
                if (left.isEmpty()) {
                    throw new UnreachableException("cannot reach " + endpoint.failed(e.getStatus()));
                }
            }
        }
    }

    <T> T change(Function<AdminServiceBlockingStub, T> call, String check) throws InterruptedException {
        Endpoint endpoint = awaitHealthy();
        try {
            return call.apply(stub(endpoint, changeTimeout));
        } catch (StatusRuntimeException e) {
            Status status = e.getStatus();
            String refusal = Objects.requireNonNullElse(
                    status.getDescription(), status.getCode().name());
            throw switch (status.getCode()) {
                case INVALID_ARGUMENT, NOT_FOUND -> new IllegalArgumentException(refusal, e);
                case FAILED_PRECONDITION, ABORTED, PERMISSION_DENIED, UNAUTHENTICATED, RESOURCE_EXHAUSTED ->
                    new Failure(refusal, e);
                case UNIMPLEMENTED -> new Failure(endpoint.address() + TOO_OLD, e);
                default -> {
                    boolean nodeSaidWhy = status.getCode() == Status.Code.UNAVAILABLE && status.getCause() == null;
                    String cause = nodeSaidWhy ? endpoint.address() + ": " + refusal : endpoint.failed(status);
                    yield new Failure(cause + "; the change may yet take effect, so check 'evenkeel " + check + "'", e);
                }
            };
        }
    }

    EndpointSearch.Found find() throws InterruptedException {
        return new EndpointSearch(connections.endpoints(), readTimeout).run();
    }

    @Override
    public void close() {
        connections.close();
    }

    /** A node without a majority might hold a change and commit it much later, so it is not sent one. */
    private Endpoint awaitHealthy() throws InterruptedException {
        long deadlineNanos = System.nanoTime() + readTimeout.toNanos();
        while (true) {
            EndpointSearch.Found found = find();
            ClusterStatus status = found.status();
            if (!status.hasProblem()) {
                return found.endpoint();
            }
            if (System.nanoTime() - deadlineNanos >= 0) {
                throw new Failure(status.getNode() + ": " + status.getProblem() + "; nothing was changed");
            }
            Thread.sleep(RETRY_MILLIS);
        }
    }

    private static AdminServiceBlockingStub stub(Endpoint endpoint, Duration timeout) {
        return AdminServiceGrpc.newBlockingStub(endpoint.channel()).withDeadlineAfter(timeout);
    }
}
