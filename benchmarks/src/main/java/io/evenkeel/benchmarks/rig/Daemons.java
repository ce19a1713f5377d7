package io.evenkeel.benchmarks.rig;

import io.evenkeel.chaos.process.Checkout;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.proto.v1.GetLeaderRequest;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.LeaderServiceGrpc;
import io.grpc.ManagedChannel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;

/** Evenkeel nodes as {@code ./evenkeel serve} runs them. */
public final class Daemons implements Servers {
    private final Members members;
    private final Map<String, Child> nodes = new LinkedHashMap<>();
    private final ManagedChannel first;

    public Daemons(Lab lab, int size) {
        this(lab, new Members(lab, size), (id, command) -> command);
    }

    /** @param adapt turns a node's id and its usual command into the one to run */
    Daemons(Lab lab, Members members, BiFunction<String, List<String>, List<String>> adapt) {
        this.members = members;
        first = lab.connect(members.port("n1"));
        for (String id : members.ids()) {
            List<String> command = new ArrayList<>(List.of(Checkout.launcher(), "serve"));
            command.addAll(members.flags(id));
            nodes.put(id, lab.start("serve-" + id, adapt.apply(id, command), line -> {}));
        }
    }

    /** Kills every node, and starts them again on their directories. */
    public Daemons restart(Lab lab) {
        close();
        return new Daemons(lab, members, (id, command) -> command);
    }

    @Override
    public List<Child> processes() {
        return List.copyOf(nodes.values());
    }

    @Override
    public void awaitLeader() throws Exception {
        // A channel that fails to connect backs off for a second, which would count against the node.
        Lab.awaitPort(members.port("n1"));
        Lab.await("a leader", () -> ask().hasLeader());
    }

    public LeaderInfo ask() {
        return LeaderServiceGrpc.newBlockingStub(first)
                .withWaitForReady()
                .withDeadlineAfter(Lab.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .getLeader(GetLeaderRequest.getDefaultInstance());
    }

    /** Returns once every node has heard of a leader, and so has finished starting. */
    public void awaitAll(Lab lab) throws Exception {
        for (String id : members.ids()) {
            Lab.awaitPort(members.port(id));
            ManagedChannel channel = lab.connect(members.port(id));
            var node = LeaderServiceGrpc.newBlockingStub(channel)
                    .withWaitForReady()
                    .withDeadlineAfter(Lab.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            Lab.await(
                    id + " to know a leader",
                    () -> node.getLeader(GetLeaderRequest.getDefaultInstance()).hasLeader());
            channel.shutdownNow();
        }
    }

    public Child process(String id) {
        return Objects.requireNonNull(nodes.get(id), id);
    }
}
