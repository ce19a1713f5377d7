package io.evenkeel.internal.protocol.sim;

import io.evenkeel.internal.protocol.Actions;
import io.evenkeel.internal.protocol.Departure;
import io.evenkeel.internal.protocol.Lease;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.Proposal;
import io.evenkeel.proto.internal.Sample;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** For a run of some rules alone, which must ask for nothing but what a subclass allows. */
class NoActions implements Actions {
    @Override
    public void send(Peer to, PeerRequest request) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void forward(Peer raftLeader, Proposal proposal, Consumer<Boolean> committed) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void append(Entry entry, Consumer<Optional<List<Outcome>>> outcomes) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void transferRaftLeadership(String target) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void giveUpRaftLeadership() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void damaged(String why) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void takeSample(Duration patience, Consumer<Sample> sample) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void elected(Lease lease) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void drain(Lease lease, Departure departure, Runnable drained) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void revoked(Lease lease, Ending ending, Runnable stopped) {
        throw new UnsupportedOperationException();
    }
}
