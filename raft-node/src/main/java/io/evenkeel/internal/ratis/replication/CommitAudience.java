package io.evenkeel.internal.ratis.replication;

import io.evenkeel.proto.internal.Entry;
import io.evenkeel.state.ClusterView;

/** Who is told of a commit at once. The rest hear with the next heartbeat, which spares a large cluster half its calls. */
public final class CommitAudience {
    private CommitAudience() {}

    public static boolean awaits(String follower, Entry entry, ClusterView after) {
        boolean holds = after.grant().getHolder().equals(follower);
        return entry.getCommandsList().stream().anyMatch(command -> switch (command.getKindCase()) {
            case GRANT, RELEASE, ABORT, SET_MEMBERS, SET_MODE, SET_SETTINGS, RAISE_TOKENS -> true;
            case RENEW, INTEND -> holds;
            case CYCLE -> holds && after.intent() != null;
            case NOMINATE -> command.getNominate().getNode().equals(follower);
            case DECLARE -> command.getDeclare().getPeer().getId().equals(follower);
            case KIND_NOT_SET -> false;
        });
    }
}
