package io.evenkeel.spring;

import io.evenkeel.Evenkeel;
import io.evenkeel.Leader;
import io.evenkeel.Member;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** {@code /actuator/evenkeel}: the members, and who leads the jobs that this instance offers. */
@Endpoint(id = "evenkeel")
public final class EvenkeelEndpoint {
    /** The problem is null while the node is up to date and in touch with a majority. */
    public record Status(String node, @Nullable String problem, List<String> members, List<Job> jobs) {}

    /** The leader and token are null while no live lease is known. */
    public record Job(
            String name, @Nullable String leader, @Nullable Long token) {}

    private final Evenkeel node;
    private final Supplier<List<String>> jobs;

    EvenkeelEndpoint(Evenkeel node, Supplier<List<String>> jobs) {
        this.node = node;
        this.jobs = jobs;
    }

    /** As this node last heard. */
    @ReadOperation
    public Status status() {
        return new Status(
                node.id(),
                node.problem().orElse(null),
                node.members().stream().map(Member::id).toList(),
                jobs.get().stream().map(this::job).toList());
    }

    private Job job(String name) {
        Optional<Leader> leader = node.leader(name);
        return new Job(
                name,
                leader.map(Leader::id).orElse(null),
                leader.map(Leader::token).orElse(null));
    }
}
