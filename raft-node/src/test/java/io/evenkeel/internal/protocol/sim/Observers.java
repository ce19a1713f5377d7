package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.state.ClusterView;
import java.util.ArrayList;
import java.util.List;

/** Every observer of a run, told in the order that they were added. */
final class Observers implements Observer {
    private final List<Observer> all = new ArrayList<>();

    void add(Observer observer) {
        all.add(observer);
    }

    @Override
    public void sent(Node node, Peer to, PeerRequest request) {
        all.forEach(observer -> observer.sent(node, to, request));
    }

    @Override
    public void proposed(Node node, List<Command> commands) {
        all.forEach(observer -> observer.proposed(node, commands));
    }

    @Override
    public void appended(Node node, Entry entry) {
        all.forEach(observer -> observer.appended(node, entry));
    }

    @Override
    public void transferring(Node node, String target) {
        all.forEach(observer -> observer.transferring(node, target));
    }

    @Override
    public void committed(Logged logged, ClusterView before) {
        all.forEach(observer -> observer.committed(logged, before));
    }

    @Override
    public void applied(Node node, Logged logged, ClusterView view) {
        all.forEach(observer -> observer.applied(node, logged, view));
    }

    @Override
    public void elected(Turn turn) {
        all.forEach(observer -> observer.elected(turn));
    }

    @Override
    public void draining(Node node, Lease lease, Departure departure) {
        all.forEach(observer -> observer.draining(node, lease, departure));
    }

    @Override
    public void revoked(Node node, Lease lease, Ending ending) {
        all.forEach(observer -> observer.revoked(node, lease, ending));
    }

    @Override
    public void workFailed(Turn turn) {
        all.forEach(observer -> observer.workFailed(turn));
    }

    @Override
    public void leaseSeen(Turn turn) {
        all.forEach(observer -> observer.leaseSeen(turn));
    }
}
