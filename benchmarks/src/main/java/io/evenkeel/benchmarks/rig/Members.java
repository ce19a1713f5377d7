package io.evenkeel.benchmarks.rig;

import io.evenkeel.cli.demo.LoopbackMembers;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The nodes {@code n1}, {@code n2} and so on of one Evenkeel cluster, all of them founders. */
final class Members {
    private final List<String> ids;
    private final LoopbackMembers loopback;

    Members(Lab lab, int size) {
        ids = IntStream.rangeClosed(1, size).mapToObj(n -> "n" + n).toList();
        loopback = new LoopbackMembers(lab.fresh("evenkeel"));
        // Found now, so that the search for ports is no part of a timed start.
        ids.forEach(loopback::address);
    }

    List<String> ids() {
        return ids;
    }

    int port(String id) {
        return loopback.address(id).port();
    }

    int httpPort(String id) {
        return loopback.address(id).http().port();
    }

    Path dataDir(String id) {
        return loopback.dataDir(id);
    }

    List<String> settings(String id) {
        return loopback.settings(id, ids);
    }

    List<String> flags(String id) {
        return loopback.flags(id, ids);
    }
}
