package io.evenkeel.spring;

import io.evenkeel.Evenkeel;

/** A bean that adds what properties cannot, such as {@code eligibleWhen}. It is called after they have been set. */
@FunctionalInterface
public interface EvenkeelCustomizer {
    void customize(Evenkeel.Builder builder);
}
