package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.proto.v1.ClusterStatus;

/** Guards the commands that print one part of a status, and so would hide the answering node's problem. */
final class StatusCheck {
    private StatusCheck() {}

    static ClusterStatus requireFounded(ClusterStatus status, Terminal terminal) {
        if (status.getMembersCount() == 0) {
            throw new Failure(status.getNode() + " is not in a cluster yet: " + status.getProblem());
        }
        if (status.hasProblem()) {
            terminal.note("this may be out of date; " + status.getNode() + " says: " + status.getProblem());
        }
        return status;
    }
}
