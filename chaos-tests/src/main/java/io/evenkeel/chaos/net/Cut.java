package io.evenkeel.chaos.net;

import java.util.List;
import java.util.Set;

/** Traffic from some nodes to some others does not get through. The other direction takes a cut of its own. */
public record Cut(Set<String> from, Set<String> to, Manner manner) {
    /** In order of precedence, where cuts overlap. */
    public enum Manner {
        /** Connections dialled in this direction are reset, as by a firewall that rejects. */
        RESET,
        /** A black hole. A connection that loses bytes in it stays silent even after the cut has healed. */
        DROP,
        /** A black hole that TCP rides out: the bytes arrive, late, when the cut heals. */
        DELAY
    }

    public static List<Cut> bothWays(Set<String> one, Set<String> other, Manner manner) {
        return List.of(new Cut(one, other, manner), new Cut(other, one, manner));
    }

    boolean covers(String sender, String receiver, Manner wanted) {
        return manner == wanted && from.contains(sender) && to.contains(receiver);
    }
}
