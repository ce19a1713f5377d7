package io.evenkeel.state.policy;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A value for each node. It is walked in id order, so that sums round alike everywhere, and looked up by hash. */
final class ByNode<V> {
    private final SortedMap<String, V> ordered = new TreeMap<>();
    private final Map<String, V> index = new HashMap<>();

    @Nullable
    V get(String id) {
        return index.get(id);
    }

    void put(String id, V value) {
        ordered.put(id, value);
        index.put(id, value);
    }

    V computeIfAbsent(String id, Function<String, V> create) {
        V value = index.get(id);
        if (value == null) {
            value = create.apply(id);
            put(id, value);
        }
        return value;
    }

    void remove(String id) {
        ordered.remove(id);
        index.remove(id);
    }

    void clear() {
        ordered.clear();
        index.clear();
    }

    int size() {
        return index.size();
    }

    Collection<V> values() {
        return ordered.values();
    }

    void forEach(BiConsumer<String, V> action) {
        ordered.forEach(action);
    }
}
