package io.evenkeel.cli.demo;

import static java.util.stream.Collectors.joining;

import io.evenkeel.client.internal.Address;
import io.evenkeel.internal.transport.FreePorts;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The addresses and data directories of node processes that share this machine. */
public final class LoopbackMembers {
    private final Path directory;
    private final Map<String, Address> addresses = new ConcurrentHashMap<>();

    public LoopbackMembers(Path directory) {
        this.directory = directory;
    }

    /** An id gets free ports when it is first named, and keeps them. */
    public Address address(String id) {
        return addresses.computeIfAbsent(id, named -> new Address("127.0.0.1", FreePorts.next()));
    }

    public Path dataDir(String id) {
        return directory.resolve(id);
    }

    /** The three required settings, as {@code key=value}. */
    public List<String> settings(String id, Collection<String> listed) {
        return List.of("id=" + id, "members=" + list(listed), "data-dir=" + dataDir(id));
    }

    /** The required settings as {@code serve} and {@code run} take them. */
    public List<String> flags(String id, Collection<String> listed) {
        return settings(id, listed).stream().map(setting -> "--" + setting).toList();
    }

    String list(Collection<String> ids) {
        return ids.stream().map(id -> id + "=" + address(id)).collect(joining(","));
    }
}
