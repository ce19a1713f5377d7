package io.evenkeel.internal.http;

import java.time.Duration;

/**
 * What clients may cost the node.
 *
 * @param unsentBytes how much of their answers all slow readers together may leave waiting
 * @param patience the time for one request to arrive and its answer to be read, counted from the last answer
 */
record HttpLimits(int connections, long unsentBytes, Duration patience) {
    static final int LINE_BYTES = 2 * 1024;
    static final int HEADER_BYTES = 16 * 1024;
    static final HttpLimits DEFAULT = new HttpLimits(256, 4 * 1024 * 1024, Duration.ofSeconds(30));

    HttpLimits withConnections(int limit) {
        return new HttpLimits(limit, unsentBytes, patience);
    }
}
