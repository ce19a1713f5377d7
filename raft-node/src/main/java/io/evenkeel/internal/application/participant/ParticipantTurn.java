package io.evenkeel.internal.application.participant;

import io.evenkeel.internal.application.Application;
import io.evenkeel.internal.application.LeaseHandle;
import io.evenkeel.internal.load.Sampler;
import io.evenkeel.proto.v1.ParticipateResponse;
import io.evenkeel.proto.v1.ParticipateResponse.Draining;
import io.evenkeel.proto.v1.ParticipateResponse.Elected;
import io.evenkeel.proto.v1.ParticipateResponse.Remaining;
import io.evenkeel.proto.v1.ParticipateResponse.Revoked;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One turn, which is given to one stream at the most. */
final class ParticipantTurn implements Application.Work {
    private final LeaseHandle handle;
    private final ParticipantSlot slot;
    private final Sampler sampler;
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private @Nullable Participant holder;
    private boolean ending;
    private boolean revoked;
    private boolean abandoned;
    private volatile @Nullable Double cost;

    ParticipantTurn(LeaseHandle handle, ParticipantSlot slot, Sampler sampler) {
        this.sampler = sampler;
        this.handle = handle;
        this.slot = slot;
    }

    /** A turn that began with no participant goes to the first that comes, which spares the cluster a move. */
    void offerTo(Participant caller) {
        if (holder == null && !ending && handle.isValid()) {
            holder = caller;
            caller.send(ParticipateResponse.newBuilder()
                    .setElected(Elected.newBuilder().setJob(job()).setToken(handle.token())));
        }
    }

    boolean belongsTo(Participant caller) {
        return caller.equals(holder);
    }

    String job() {
        return handle.job();
    }

    boolean hasStopped() {
        return stopped.isDone();
    }

    /**
     * The time that all those turns have left. One that has stopped is left out, since its release may follow at any moment.
     * So is one that is revoked, which the stream has been told before it gets this answer.
     */
    static void fill(Remaining.Builder answer, List<ParticipantTurn> turns) {
        List<LeaseHandle> running = turns.stream()
                .filter(turn -> !turn.revoked && !turn.hasStopped())
                .map(turn -> turn.handle)
                .toList();
        long millis = running.stream()
                .mapToLong(each -> each.remaining().toMillis())
                .min()
                .orElse(0);
        if (millis > 0) {
            answer.setMillis(Math.toIntExact(millis))
                    .setToken(
                            running.stream().mapToLong(LeaseHandle::token).max().orElseThrow());
        }
    }

    void costs(double percent) {
        if (cost == null && !revoked) {
            sampler.costIs(job(), () -> Objects.requireNonNullElse(cost, Double.NaN));
        }
        cost = percent;
    }

    void resign(long token, String failure) {
        if (token != handle.token() || ending) {
            return;
        }
        if (failure.isEmpty()) {
            handle.resign();
        } else {
            handle.fail(failure);
        }
    }

    void stopped(long token) {
        if (token == handle.token()) {
            resign(token, "");
            stopped.complete(true);
            settle();
        }
    }

    /** The stream has ended, and its work may still run. */
    void abandon() {
        abandoned = true;
        handle.abandon();
        settle();
    }

    @Override
    public CompletableFuture<?> drain() {
        synchronized (slot) {
            ending = true;
            if (holder != null && !stopped.isDone()) {
                holder.send(ParticipateResponse.newBuilder()
                        .setDraining(Draining.newBuilder().setJob(job()).setToken(handle.token())));
            }
            settle();
            return stopped;
        }
    }

    @Override
    public CompletableFuture<?> revoke() {
        synchronized (slot) {
            ending = true;
            revoked = true;
            if (holder != null) {
                holder.send(ParticipateResponse.newBuilder()
                        .setRevoked(Revoked.newBuilder().setJob(job()).setToken(handle.token())));
            }
            settle();
            return stopped;
        }
    }

    /** Waits no longer where no confirmation can come. The core lets an abandoned lease run out. */
    private void settle() {
        if (holder == null || (abandoned && revoked)) {
            stopped.complete(true);
        }
        if (revoked && hasStopped()) {
            slot.forget(this);
        }
    }
}
