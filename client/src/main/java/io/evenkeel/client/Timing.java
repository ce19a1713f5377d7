package io.evenkeel.client;

import java.time.Duration;

/**
 * How long a client waits.
 *
 * @param patience the silence after which other endpoints are asked
 * @param timeout the longest wait for an endpoint's first answer, connecting included
 */
record Timing(Duration patience, Duration timeout) {}
