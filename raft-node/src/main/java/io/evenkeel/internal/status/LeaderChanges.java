package io.evenkeel.internal.status;

import io.evenkeel.internal.protocol.Sighting;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.state.ClusterView;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells which jobs may have another answer to "who leads?", without working any answer out. For one thread. */
@SuppressWarnings("ReferenceEquality") // What has not changed is the same object.
public final class LeaderChanges {
    private NodeState last;
    private long lastNanos;

    public LeaderChanges(NodeState first, long now) {
        this.last = first;
        this.lastNanos = now;
    }

    /** Picks out, by name, the jobs whose answer may have changed since the last call. */
    public Predicate<String> until(NodeState after, long now) {
        NodeState before = last;
        Set<Long> sessions = new HashSet<>(before.sightings().keySet());
        sessions.addAll(after.sightings().keySet());
        sessions.removeIf(
                id -> isSteady(before.sightings().get(id), after.sightings().get(id), now));
        last = after;
        lastNanos = now;

        if (before.view() != after.view() && !addresses(before.view()).equals(addresses(after.view()))) {
            return name -> true;
        }
        if (before.view().jobs() == after.view().jobs() && before.leases() == after.leases() && sessions.isEmpty()) {
            return name -> false;
        }
        return name -> {
            JobState job = after.view().jobs().get(name);
            return job != before.view().jobs().get(name)
                    || before.leases().get(name) != after.leases().get(name)
                    || (job != null && sessions.contains(job.getSession()));
        };
    }

    /** Whether the session's holder has been known, or unknown, all the time since the last call. */
    private boolean isSteady(@Nullable Sighting before, @Nullable Sighting after, long now) {
        return (isLive(before, now) && isLive(after, now))
                || (Objects.equals(before, after) && !isLive(before, lastNanos));
    }

    private static boolean isLive(@Nullable Sighting holder, long now) {
        return holder != null && holder.untilNanos() - now > 0;
    }

    private static List<List<String>> addresses(ClusterView view) {
        return view.members().stream()
                .map(member -> List.of(member.id(), member.peer().getAddress(), member.appAddress()))
                .toList();
    }
}
