package io.evenkeel.chaos.bench.rig;

import io.evenkeel.chaos.process.Ports;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The addresses and directories of one Evenkeel cluster. */
final class Members {
    private final Map<String, Integer> ports = new LinkedHashMap<>();
    private final Path data;

    Members(Lab lab, int size) {
        data = lab.fresh("evenkeel");
        for (int n = 1; n <= size; n++) {
            ports.put("n" + n, Ports.take(3));
        }
    }

    Set<String> ids() {
        return ports.keySet();
    }

    int port(String id) {
        return Objects.requireNonNull(ports.get(id), id);
    }

    /** The three required settings, as {@code key=value}. */
    List<String> settings(String id) {
        String list =
                ids().stream().map(each -> each + "=127.0.0.1:" + port(each)).collect(Collectors.joining(","));
        return List.of("id=" + id, "members=" + list, "data-dir=" + data.resolve(id));
    }
}
