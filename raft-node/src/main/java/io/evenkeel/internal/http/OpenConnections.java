package io.evenkeel.internal.http;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The open connections, and which must go when there are too many or they hold too much. A newcomer is never turned
 * away, since it may be a probe: room is made at the cost of whoever takes up the most.
 */
final class OpenConnections<C> {
    private record Usage(InetAddress client, long unsentBytes) {}

    private final HttpLimits limits;

    /** The connection that has gone longest without an answer comes first. */
    private final Map<C, Usage> open = new LinkedHashMap<>();

    private long unsentBytes;

    OpenConnections(HttpLimits limits) {
        this.limits = limits;
    }

    /** Returns the connections to close to make room. */
    List<C> opened(C connection, InetAddress client) {
        List<C> evicted = open.size() < limits.connections() ? List.of() : List.of(stalestOfBusiestClient());
        evicted.forEach(this::closed);
        open.put(connection, new Usage(client, 0));
        return evicted;
    }

    /** Notes how much of an answer waits to be sent, and returns the slower readers to close to make room. */
    List<C> holds(C connection, long bytes) {
        Usage before = open.remove(connection);
        if (before == null) {
            return List.of();
        }
        unsentBytes += bytes - before.unsentBytes();
        List<C> evicted = new ArrayList<>();
        long excessBytes = unsentBytes - limits.unsentBytes();
        for (Map.Entry<C, Usage> other : open.entrySet()) {
            if (excessBytes <= 0) {
                break;
            }
            if (other.getValue().unsentBytes() > 0) {
                evicted.add(other.getKey());
                excessBytes -= other.getValue().unsentBytes();
            }
        }
        evicted.forEach(this::closed);
        open.put(connection, new Usage(before.client(), bytes));
        return evicted;
    }

    void closed(C connection) {
        Usage usage = open.remove(connection);
        if (usage != null) {
            unsentBytes -= usage.unsentBytes();
        }
    }

    private C stalestOfBusiestClient() {
        Map<InetAddress, Integer> counts = new HashMap<>();
        open.values().forEach(usage -> counts.merge(usage.client(), 1, Integer::sum));
        int most = counts.values().stream().max(Integer::compare).orElseThrow();
        return open.entrySet().stream()
                .filter(usage -> counts.getOrDefault(usage.getValue().client(), 0) == most)
                .findFirst()
                .orElseThrow()
                .getKey();
    }
}
