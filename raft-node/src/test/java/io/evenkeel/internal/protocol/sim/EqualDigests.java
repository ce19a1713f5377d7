package io.evenkeel.internal.protocol.sim;

import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.state.ClusterView;

/** Every replica holds the reference's state at the same entry, whatever snapshots it came through. */
final class EqualDigests implements Observer {
    private static final String NAME = "equal digests";

    @Override
    public void applied(Node node, Logged logged, ClusterView view) {
        ClusterView expected = logged.view;
        boolean equal = view.status().getDigest().equals(expected.status().getDigest())
                && view.sessions().equals(expected.sessions())
                && view.jobs().equals(expected.jobs())
                && view.ranking().equals(expected.ranking())
                && view.history().size() == expected.history().size();
        if (!equal) {
            throw new Violation(NAME, node.machine + " differs from the reference at entry " + logged.index);
        }
    }

    /** No node has cause to send a malformed command, and the state machine reports its own errors in the same way. */
    @Override
    public void committed(Logged logged, ClusterView before) {
        for (Outcome outcome : logged.outcomes) {
            if (outcome.getCode() == Outcome.Code.INVALID) {
                throw new Violation("valid commands", "entry " + logged.index + ": " + outcome.getMessage());
            }
        }
    }
}
