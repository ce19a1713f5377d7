package io.evenkeel.internal.protocol.sim;

import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.state.ClusterView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry in the log. The object stands for its index and term: a rewritten index holds another object. */
final class Logged {
    final int index;
    /** Null for a Raft leader's first entry, which the state machine never sees. */
    final @Nullable Entry entry;

    final @Nullable Node appender;

    /** The state just after it, once it is committed. */
    ClusterView view;

    List<Outcome> outcomes = List.of();

    Logged(int index, @Nullable Entry entry, @Nullable Node appender) {
        this.index = index;
        this.entry = entry;
        this.appender = appender;
    }
}
