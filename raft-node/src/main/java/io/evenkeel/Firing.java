package io.evenkeel;

import java.time.Instant;

/**
 * One run of a {@link Schedule}'s task.
 *
 * @param leadership the turn that it runs under, for the token
 * @param scheduledAt when it was due. Every node gives a firing the same time, so it can be an idempotency key.
 * @param mayBeRepeat it was due before this node took over from a crash, so the crashed leader may have run it
 */
public record Firing(Leadership leadership, Instant scheduledAt, boolean mayBeRepeat) {}
