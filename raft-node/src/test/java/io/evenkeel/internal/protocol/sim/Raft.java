package io.evenkeel.internal.protocol.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Raft's membership and elections. A round of voting takes no time, and keeps Raft's rules on who can win. */
final class Raft {
    private final World world;
    private List<Machine> members = List.of();
    private @Nullable Term term;
    private long terms;

    Raft(World world) {
        this.world = world;
    }

    List<Machine> members() {
        return members;
    }

    /** The one term that can still commit. A deposed leader may believe in an older one. */
    @Nullable
    Term term() {
        return term;
    }

    void found(List<Machine> founders) {
        members = List.copyOf(founders);
    }

    /** @param forced by a transfer, which skips the pre-vote and so deposes the leader even if it loses */
    void campaign(Node candidate, boolean forced) {
        Machine machine = candidate.machine;
        if (!members.contains(machine) || !machine.isAwake() || machine.diskStalledUntil > world.now()) {
            return;
        }
        List<Node> hearers = new ArrayList<>();
        int votes = 0;
        for (Machine voter : members) {
            if (canAnswer(voter, machine) && (forced || voter == machine || !voter.node.role.isLoyal())) {
                hearers.add(voter.node);
                votes += voter.stored <= machine.stored ? 1 : 0;
            }
        }
        boolean won = 2 * votes > members.size();
        if (won || forced) {
            hearers.forEach(node -> node.role.heardOfElection());
        }
        if (won) {
            world.log.truncateAfter(machine.stored);
            world.count(machine, forced ? "Raft transfer" : "Raft election");
            term = new Term(world, candidate, ++terms);
            candidate.role.lead(term);
        }
    }

    private boolean canAnswer(Machine voter, Machine candidate) {
        return voter.isAwake()
                && voter.diskStalledUntil <= world.now()
                && world.network.carries(candidate, voter)
                && world.network.carries(voter, candidate);
    }

    void ended(Term over) {
        if (term == over) {
            term = null;
        }
    }

    /** Changes the members if joint consensus could do so now, and says whether it did. */
    boolean reconfigure(List<Machine> wanted) {
        Term current = term;
        if (current == null || !current.isReady() || !current.leader.machine.isAwake()) {
            return false;
        }
        Predicate<Machine> agrees =
                machine -> machine.stored >= world.log.committed() && canAnswer(machine, current.leader.machine);
        // Half of the new members is enough for every majority of them to hold all that is committed.
        if (2 * count(members, agrees) <= members.size() || 2 * count(wanted, agrees) < wanted.size()) {
            return false;
        }
        members = List.copyOf(wanted);
        current.reconfigured();
        return true;
    }

    private static long count(List<Machine> machines, Predicate<Machine> test) {
        return machines.stream().filter(test).count();
    }
}
