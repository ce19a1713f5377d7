package io.evenkeel.internal.participant;

import io.evenkeel.internal.app.Application;
import io.evenkeel.internal.app.Tenure;
import io.evenkeel.proto.v1.ParticipateResponse;
import io.evenkeel.proto.v1.ParticipateResponse.Draining;
import io.evenkeel.proto.v1.ParticipateResponse.Elected;
import io.evenkeel.proto.v1.ParticipateResponse.Remaining;
import io.evenkeel.proto.v1.ParticipateResponse.Revoked;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One turn, which is given to one stream at the most. */
final class ParticipantTurn implements Application.Duty {
    private final Tenure tenure;
    private final Participation place;
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private @Nullable Participant holder;
    private boolean ending;
    private boolean revoked;
    private boolean abandoned;

    ParticipantTurn(Tenure tenure, Participation place) {
        this.tenure = tenure;
        this.place = place;
    }

    /** A turn that began with no participant goes to the first that comes, which spares the cluster a move. */
    void offerTo(Participant caller) {
        if (holder == null && !ending && tenure.isValid()) {
            holder = caller;
            caller.send(ParticipateResponse.newBuilder()
                    .setElected(Elected.newBuilder().setToken(tenure.token())));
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
        long millis = stopped.isDone() ? 0 : tenure.remaining().toMillis();
        if (millis > 0) {
            answer.setToken(tenure.token()).setMillis(Math.toIntExact(millis));
        }
    }

    void resign(long token, String failure) {
        if (token != tenure.token() || ending) {
            return;
        }
        if (failure.isEmpty()) {
            tenure.resign();
        } else {
            tenure.fail(failure);
        }
    }

    void stopped(long token) {
        if (token == tenure.token()) {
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
        tenure.abandon();
        settle();
        return true;
    }

    @Override
    public CompletableFuture<?> drain() {
        synchronized (place) {
            ending = true;
            if (holder != null && !stopped.isDone()) {
                holder.send(ParticipateResponse.newBuilder()
                        .setDraining(Draining.newBuilder().setToken(tenure.token())));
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
                        .setRevoked(Revoked.newBuilder().setToken(tenure.token())));
            }
            settle();
            place.dismissIfDone();
            return stopped;
        }
    }

    /** Waits no longer where no confirmation can come. The core never releases an abandoned turn. */
    private void settle() {
        if (holder == null || (abandoned && revoked)) {
            stopped.complete(true);
        }
    }
}
