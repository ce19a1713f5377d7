package io.evenkeel.client;

import java.util.Optional;

/** Hears who leads. Calls come in order, one at a time, and may block: a slow watcher skips to the latest news. */
@FunctionalInterface
public interface LeaderWatcher {
    /** The present leader, then each change. Empty when no endpoint that answers knows of a live lease. */
    void onLeader(Optional<KnownLeader> leader);

    /** No endpoint answers. The watch keeps trying. Unless overridden, this counts as having no leader. */
    default void onUnreachable(UnreachableException cause) {
        onLeader(Optional.empty());
    }
}
