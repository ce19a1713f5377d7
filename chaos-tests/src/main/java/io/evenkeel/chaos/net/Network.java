package io.evenkeel.chaos.net;

import io.evenkeel.client.internal.Address;
import io.evenkeel.internal.transport.FreePorts;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * Every node knows the others by the same names, but its own hosts file resolves them to a loopback address that is its
 * alone. A proxy listens there for each peer's Raft port. Linux answers on all of 127/8; macOS does not.
 */
public final class Network implements AutoCloseable {
    private final List<String> ids;
    private final Path directory;
    private final Cuts cuts = new Cuts();
    private final List<Proxy> proxies = new ArrayList<>();
    private final Map<String, Integer> ports = new HashMap<>();
    private final Map<String, Integer> moves = new HashMap<>();
    // A block of its own keeps two runs on one machine apart.
    private final int block = ThreadLocalRandom.current().nextInt(1, 255);

    public Network(List<String> ids, Path directory) throws IOException {
        this.ids = List.copyOf(ids);
        this.directory = directory;
        for (String id : ids) {
            ports.put(id, FreePorts.next());
            openProxiesTo(id);
        }
        writeHosts();
    }

    /** As it stands in {@code members}. */
    public synchronized Address listed(String id) {
        return new Address(id + ".chaos.test", seenBy(id, id).port());
    }

    /** Where the node really listens. */
    public Address real(String id) {
        return seenBy(id, id);
    }

    /** What the callee's name resolves to for that caller. */
    public synchronized Address seenBy(String caller, String callee) {
        int host = caller.equals(callee) ? 254 : ids.indexOf(caller) + 1;
        String ip = "127." + block + "." + moves.getOrDefault(callee, 0) + "." + host;
        return new Address(ip, ports.getOrDefault(callee, 0));
    }

    public Path hostsFile(String id) {
        return directory.resolve(id + ".hosts");
    }

    public synchronized void cut(List<Cut> added) {
        cuts.add(added);
        proxies.forEach(Proxy::applyResets);
    }

    public void heal(List<Cut> healed) {
        cuts.remove(healed);
    }

    /** Gives a stopped node's name new addresses, and leaves a black hole at the old ones. */
    public synchronized void move(String id) throws IOException {
        proxies.forEach(proxy -> proxy.abandon(id));
        moves.merge(id, 1, Integer::sum);
        openProxiesTo(id);
        writeHosts();
    }

    private void openProxiesTo(String callee) throws IOException {
        for (String caller : ids) {
            if (!caller.equals(callee)) {
                proxies.add(new Proxy(caller, callee, raftPort(seenBy(caller, callee)), raftPort(real(callee)), cuts));
            }
        }
    }

    private void writeHosts() throws IOException {
        for (String caller : ids) {
            publishHosts(
                    hostsFile(caller),
                    ids.stream()
                            .map(id ->
                                    seenBy(caller, id).host() + " " + listed(id).host()));
        }
    }

    /** A JVM reads the file afresh for each lookup, and must never find half of it. */
    public static void publishHosts(Path file, Stream<String> lines) throws IOException {
        Path draft = Files.write(
                file.resolveSibling("hosts.draft"),
                Stream.concat(Stream.of("127.0.0.1 localhost"), lines).toList());
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static InetSocketAddress raftPort(Address address) {
        return new InetSocketAddress(address.host(), address.raft().port());
    }

    @Override
    public synchronized void close() {
        proxies.forEach(Proxy::close);
        cuts.clear();
    }
}
