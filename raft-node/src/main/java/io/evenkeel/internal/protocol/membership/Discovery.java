package io.evenkeel.internal.protocol.membership;

import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.log.Limits;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the discovery name last resolved to. A node with a member list has no addresses here. */
public final class Discovery {
    static final int MAX_ADDRESSES = 2 * Limits.MAX_MEMBERS;

    /** How long a node that has been heard from is waited for once it is silent and no DNS answer has it. */
    static final long MEMORY_NANOS = 120 * Membership.BEAT_NANOS;

    private List<String> addresses = List.of();
    private boolean underWay;
    private @Nullable Long askedNanos;

    /** Says whether to look the name up now. */
    boolean beginIfDue(long periodNanos, long now) {
        if (underWay || (askedNanos != null && now - askedNanos < periodNanos)) {
            return false;
        }
        underWay = true;
        askedNanos = now;
        return true;
    }

    /** A name that stops resolving says that DNS is down, not that everyone has gone. */
    void resolved(Collection<String> found) {
        underWay = false;
        if (!found.isEmpty()) {
            addresses = found.stream().sorted().distinct().limit(MAX_ADDRESSES).toList();
        }
    }

    /** Empty until the name has resolved. */
    List<String> addresses() {
        return addresses;
    }

    /** The addresses at which none of those is. */
    List<Peer> besides(List<Peer> known) {
        Set<String> taken = known.stream().map(Peer::getAddress).collect(Collectors.toSet());
        return addresses.stream()
                .filter(address -> !taken.contains(address))
                .map(Discovery::anyoneAt)
                .toList();
    }

    public static Peer anyoneAt(String address) {
        return Peer.newBuilder().setAddress(address).build();
    }
}
