package io.evenkeel.internal.protocol;

import io.evenkeel.state.ClusterView;

/**
 * The replicated state together with this node's own times for it, published as one value.
 *
 * @param stampNanos when this node first held the entry or snapshot with the grant's stamp, which is always later than
 *     the holder's reading of its own clock
 * @param stampIsNews whether that entry came from a running Raft leader with nothing newer committed, rather than from
 *     disk or a backlog
 * @param cycleNanos when this node first held the last cycle
 */
public record Replica(ClusterView view, long stampNanos, boolean stampIsNews, long cycleNanos) {
    public static Replica loaded(ClusterView view, long nowNanos) {
        return new Replica(view, nowNanos, false, nowNanos);
    }

    /** This replica after one more entry, which reached this node at the given time. */
    public Replica after(ClusterView next, long arrivalNanos, boolean isNews) {
        boolean stamped = next.grant().getStamp() != view.grant().getStamp();
        return new Replica(
                next,
                stamped ? arrivalNanos : stampNanos,
                stamped ? isNews : stampIsNews,
                next.cycle() != view.cycle() ? arrivalNanos : cycleNanos);
    }

    /** When the holder's lease has certainly run out, unless there is a later stamp. */
    public long expiryNanos() {
        return stampNanos + leaseNanos() + graceNanos();
    }

    /** What the stamp adds to the lease, because the holder is slow or expects a long pause. */
    long graceNanos() {
        return view.grant().getGraceMillis() * 1_000_000;
    }

    /** The holder's lease without grace, which need not be as long as this node's own. */
    long leaseNanos() {
        return view.grant().getLeaseMillis() * 1_000_000;
    }

    public boolean isHeld() {
        return !view.grant().getHolder().isEmpty() && !view.grant().getReleased();
    }
}
