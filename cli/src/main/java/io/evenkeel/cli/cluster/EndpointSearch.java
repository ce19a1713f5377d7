package io.evenkeel.cli.cluster;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.client.UnreachableException;
import io.evenkeel.client.internal.channel.Endpoint;
import io.evenkeel.proto.v1.AdminServiceGrpc;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.GetStatusRequest;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Asks the first endpoint for its status, and all the rest as soon as that one fails, has a problem or is slow. */
final class EndpointSearch {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private sealed interface Answer {}

    record Found(Endpoint endpoint, ClusterStatus status) implements Answer {}

    private record Failed(String why) implements Answer {}

    private final List<Endpoint> endpoints;
    private final Duration timeout;
    private final BlockingQueue<Answer> answers = new LinkedBlockingQueue<>();
    private final List<String> failures = new ArrayList<>();
    private @Nullable Found unhealthy;

    EndpointSearch(List<Endpoint> endpoints, Duration timeout) {
        this.endpoints = endpoints;
        this.timeout = timeout;
    }

    Found run() throws InterruptedException {
        ask(endpoints.get(0));
        Answer first = answers.poll(PATIENCE.toNanos(), NANOSECONDS);
        if (first != null && settles(first)) {
            return (Found) first;
        }
        endpoints.stream().skip(1).forEach(this::ask);
        for (int left = endpoints.size() - (first == null ? 0 : 1); left > 0; left--) {
            // With an answer in hand, even a poor one, a frozen endpoint is not worth the whole timeout.
            Answer answer = unhealthy == null ? answers.take() : answers.poll(PATIENCE.toNanos(), NANOSECONDS);
            if (answer == null) {
                break;
            }
            if (settles(answer)) {
                return (Found) answer;
            }
        }
        if (unhealthy == null) {
            throw new UnreachableException("cannot reach " + String.join("; ", failures));
        }
        return unhealthy;
    }

    /** Takes note of an answer, and says whether it is good enough to end the search. */
    private boolean settles(Answer answer) {
        if (answer instanceof Failed failed) {
            failures.add(failed.why());
            return false;
        }
        Found found = (Found) answer;
        if (unhealthy == null || found.status().getCycle() > unhealthy.status().getCycle()) {
            unhealthy = found;
        }
        return !found.status().hasProblem();
    }

    private void ask(Endpoint endpoint) {
        AdminServiceGrpc.newStub(endpoint.channel())
                .withDeadlineAfter(timeout)
                .getStatus(GetStatusRequest.getDefaultInstance(), new StreamObserver<>() {
                    @Override
                    public void onNext(ClusterStatus status) {
                        answers.add(new Found(endpoint, status));
                    }

                    @Override
                    public void onError(Throwable cause) {
                        answers.add(new Failed(endpoint.failed(Status.fromThrowable(cause))));
                    }

                    @Override
                    public void onCompleted() {}
                });
    }
}
