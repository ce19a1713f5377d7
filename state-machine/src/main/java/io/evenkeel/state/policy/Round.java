package io.evenkeel.state.policy;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One cycle as a policy sees it.
 *
 * @param nodes every member, in id order
 * @param leader one of them, or null between two turns
 */
public record Round(
        long elapsedMillis, List<Reading> nodes, @Nullable Reading leader) {

    public static Round of(long elapsedMillis, List<Reading> nodes, String leaderId) {
        Reading leader = nodes.stream()
                .filter(node -> node.id().equals(leaderId))
                .findFirst()
                .orElse(null);
        return new Round(elapsedMillis, nodes, leader);
    }

    /** Whether the node is a follower that a verdict may name. */
    public boolean challenges(Reading node) {
        return node.candidate() && !leads(node);
    }

    boolean leads(Reading node) {
        return leader != null && leader.id().equals(node.id());
    }
}
