package io.evenkeel.spring;

import io.evenkeel.EvenkeelException;
import io.evenkeel.Leadership;
import io.evenkeel.LeadershipListener;
import org.springframework.context.ApplicationEventPublisher;

/** Publishes each callback as an {@link EvenkeelEvent}. */
record EventRelay(ApplicationEventPublisher publisher) implements LeadershipListener {
    @Override
    public void onElected(Leadership leadership) {
        publisher.publishEvent(new EvenkeelEvent.Elected(leadership));
    }

    @Override
    public void onDraining(Leadership leadership) {
        publisher.publishEvent(new EvenkeelEvent.Draining(leadership));
    }

    @Override
    public void onRevoked(Leadership leadership) {
        publisher.publishEvent(new EvenkeelEvent.Revoked(leadership));
    }

    @Override
    public void onFailed(EvenkeelException cause) {
        publisher.publishEvent(new EvenkeelEvent.Failed(cause));
    }
}
