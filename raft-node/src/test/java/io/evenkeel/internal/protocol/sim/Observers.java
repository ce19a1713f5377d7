package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Actions.Ending;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Release;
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
    public void proposed(Node node, Entry entry) {
        all.forEach(observer -> observer.proposed(node, entry));
    }

    @Override
    public void offered(Node node, String successor, Release release) {
        all.forEach(observer -> observer.offered(node, successor, release));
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
    public void elected(Shift shift) {
        all.forEach(observer -> observer.elected(shift));
    }

    @Override
    public void draining(Node node, long token, Departure departure) {
        all.forEach(observer -> observer.draining(node, token, departure));
    }

    @Override
    public void revoked(Node node, long token, Ending ending) {
        all.forEach(observer -> observer.revoked(node, token, ending));
    }

    @Override
    public void workFailed(Shift shift) {
        all.forEach(observer -> observer.workFailed(shift));
    }

    @Override
    public void leaseSeen(Shift shift) {
        all.forEach(observer -> observer.leaseSeen(shift));
    }
}
