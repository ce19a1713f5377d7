package io.evenkeel.spring;

import io.evenkeel.Evenkeel;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.availability.ApplicationAvailabilityBean;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.AvailabilityState;
import org.springframework.boot.availability.ReadinessState;

/**
 * Boot's availability, but not ready until the node has joined, so that a rolling deploy waits. After that the cluster
 * has no say: an instance that cannot lead can still serve.
 */
final class ReadyOnceJoined extends ApplicationAvailabilityBean {
    private final AvailabilityChangeEvent<ReadinessState> notJoined =
            new AvailabilityChangeEvent<>(this, ReadinessState.REFUSING_TRAFFIC);
    private volatile Supplier<Boolean> isHealthy = () -> false;
    private volatile boolean joined;

    void watch(Evenkeel node) {
        isHealthy = () -> node.problem().isEmpty();
    }

    /** Also asked now and then, lest the others go down before the first probe. */
    boolean hasJoined() {
        if (!joined && isHealthy.get()) {
            joined = true;
        }
        return joined;
    }

    @Override
    @SuppressWarnings("unchecked") // The state's type has just been compared.
    public <S extends AvailabilityState> @Nullable AvailabilityChangeEvent<S> getLastChangeEvent(Class<S> type) {
        return type == ReadinessState.class && !hasJoined()
                ? (AvailabilityChangeEvent<S>) notJoined
                : super.getLastChangeEvent(type);
    }
}
