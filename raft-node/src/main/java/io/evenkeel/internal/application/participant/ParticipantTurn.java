package io.evenkeel.internal.application.participant;

import io.evenkeel.internal.application.Application;
import io.evenkeel.internal.application.LeaseHandle;
import io.evenkeel.proto.v1.ParticipateResponse;
import io.evenkeel.proto.v1.ParticipateResponse.Draining;
import io.evenkeel.proto.v1.ParticipateResponse.Elected;
import io.evenkeel.proto.v1.ParticipateResponse.Remaining;
import io.evenkeel.proto.v1.ParticipateResponse.Revoked;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One turn, which is given to one stream at the most. */
final class ParticipantTurn implements Application.Work {
    private final LeaseHandle handle;
    private final Participation place;
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private @Nullable Participant holder;
    private boolean ending;
    private boolean revoked;
    private boolean abandoned;

    ParticipantTurn(LeaseHandle handle, Participation place) {
        this.handle = handle;
        this.place = place;
    }

    /** A turn that began with no participant goes to the first that comes, which spares the cluster a move. */
    void offerTo(Participant caller) {
        if (holder == null && !ending && handle.isValid()) {
            holder = caller;
            caller.send(ParticipateResponse.newBuilder()
                    .setElected(Elected.newBuilder().setToken(handle.token())));
        }
    }

    boolean belongsTo(Participant caller) {
        return caller.equals(holder);
    }

    boolean isOver() {
        return revoked && stopped.isDone();
    }

    /** A release may follow {@code stopped} at any moment, so no time is given out after it. */
    void fill(Remaining.Builder answer) {
        long millis = stopped.isDone() ? 0 : handle.remaining().toMillis();
        if (millis > 0) {
            answer.setToken(handle.token()).setMillis(Math.toIntExact(millis));
        }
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
            place.dismissIfDone();
        }
    }

    /** The stream has ended. Returns whether its work may still run. */
    boolean abandonUnlessStopped() {
        if (stopped.isDone()) {
            return false;
        }
        abandoned = true;
        handle.abandon();
        settle();
        return true;
    }

    @Override
    public CompletableFuture<?> drain() {
        synchronized (place) {
            ending = true;
            if (holder != null && !stopped.isDone()) {
                holder.send(ParticipateResponse.newBuilder()
                        .setDraining(Draining.newBuilder().setToken(handle.token())));
            }
            settle();
            return stopped;
        }
    }

    @Override
    public CompletableFuture<?> revoke() {
        synchronized (place) {
            ending = true;
            revoked = true;
            if (holder != null) {
                holder.send(ParticipateResponse.newBuilder()
                        .setRevoked(Revoked.newBuilder().setToken(handle.token())));
            }
            settle();
            place.dismissIfDone();
            return stopped;
        }
    }

    /** Waits no longer where no confirmation can come. The core lets an abandoned lease run out. */
    private void settle() {
        if (holder == null || (abandoned && revoked)) {
            stopped.complete(true);
        }
    }
}
