package io.evenkeel.internal.ratis.server;

import io.evenkeel.state.SnapshotException;
import io.evenkeel.state.format1.ImportingState;
import java.util.concurrent.atomic.AtomicBoolean;

/** Logs the Raft leader's reading of format 1, one part at a time. */
final class ImportWriter {
    private final RaftRequests requests;
    private final RaftEvents events;
    private final AtomicBoolean writing = new AtomicBoolean();

    ImportWriter(RaftRequests requests, RaftEvents events) {
        this.requests = requests;
        this.events = events;
    }

    /** A part that fails is made again at the node's next regular step, or by the next Raft leader. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void writeNextPart(ImportingState replica) {
        if (writing.get()) {
            return;
        }
        try {
            replica.nextPart().ifPresent(part -> {
                writing.set(true);
                requests.append(part).whenComplete((outcomes, failure) -> {
                    writing.set(false);
                    if (failure == null) {
                        events.changed();
                    }
                });
            });
        } catch (SnapshotException e) {
            events.failed("cannot import the state of format 1: " + e.getMessage(), e);
        }
    }
}
