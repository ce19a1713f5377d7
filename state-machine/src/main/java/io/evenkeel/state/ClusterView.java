package io.evenkeel.state;

import io.evenkeel.proto.internal.GrantState;
import io.evenkeel.proto.internal.Intent;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.state.settings.Settings;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An immutable copy of the replicated state, safe to read from any thread.
 *
 * @param handovers how many hand-overs have been begun; the next has this number + 1
 * @param members in id order
 * @param ranking every member that may lead, best first, the holder included; cold, silent, reluctant and backed-off
 *     ones come last
 * @param settings the replicated settings in force
 * @param status the replicated part of the status, which takes an unreleased grant for a live lease
 * @param history oldest first
 */
public record ClusterView(
        GrantState grant,
        @Nullable Intent intent,
        long handovers,
        long cycle,
        List<Member> members,
        List<String> ranking,
        Settings settings,
        ClusterStatus status,
        List<HistoryRecord> history) {

    /** A member, with no profile until it has declared one. */
    public record Member(Peer peer, @Nullable Profile profile) {}

    public Optional<Member> member(String id) {
        return members.stream()
                .filter(member -> member.peer().getId().equals(id))
                .findFirst();
    }

    ClusterView withGrant(GrantState changed) {
        return new ClusterView(changed, intent, handovers, cycle, members, ranking, settings, status, history);
    }
}
