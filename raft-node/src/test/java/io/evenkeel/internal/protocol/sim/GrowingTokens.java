package io.evenkeel.internal.protocol.sim;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.GrantState;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.state.ClusterView;
import java.util.HashMap;
import java.util.Map;

/** Each grant's token is the last + 1 or its node's min-token, and the first is at least that node's wall clock. */
final class GrowingTokens implements Observer {
    private static final String NAME = "growing tokens";

    private record Claim(long process, long serial) {}

    private final World world;
    private final Map<Claim, Long> floors = new HashMap<>();

    GrowingTokens(World world) {
        this.world = world;
    }

    @Override
    public void proposed(Node node, Entry entry) {
        for (Command command : entry.getCommandsList()) {
            if (command.hasGrant()) {
                long wallMillis = command.getGrant().getStamp() == 0 ? node.machine.wallMillis(world.now()) : 0;
                floors.put(
                        new Claim(node.process, command.getGrant().getSerial()),
                        Math.max(wallMillis, node.machine.minToken));
            }
        }
    }

    @Override
    public void committed(Logged logged, ClusterView before) {
        for (int i = 0; i < logged.outcomes.size(); i++) {
            Command command = logged.entry.getCommands(i);
            if (command.hasGrant() && logged.outcomes.get(i).getCode() == Outcome.Code.ACCEPTED) {
                check(before.grant(), logged.view.grant());
            }
        }
    }

    private void check(GrantState old, GrantState grant) {
        long floor = floors.getOrDefault(new Claim(grant.getProcess(), grant.getSerial()), 0L);
        long expected = Math.max(old.getToken() + 1, floor);
        if (grant.getToken() != expected) {
            throw new Violation(NAME, grant.getHolder() + " got token " + grant.getToken() + ", not " + expected);
        }
    }
}
