package probe;

import io.evenkeel.client.KnownLeader;
import io.evenkeel.client.LeaderClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** An application with the client and no node. It watches an {@code evenkeel serve} come and go, over TLS. */
public final class ClientProbe {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private ClientProbe() {}

    public static void main(String[] arguments) throws Exception {
        if (ClassLoader.getSystemResource("io/evenkeel/Evenkeel.class") != null) {
            throw new AssertionError("the client has brought the node");
        }
        Path certificates = Path.of(arguments[0]);
        String endpoint = "127.0.0.1:" + freePorts();
        Process node = new ProcessBuilder(
                        System.getProperty("probe.command"),
                        "serve",
                        "--id=n1",
                        "--members=n1=" + endpoint,
                        "--data-dir=" + Path.of(System.getProperty("probe.directory"), "data-" + System.nanoTime()),
                        "--set=tls.dir=" + certificates)
                .inheritIO()
                .start();
        try (LeaderClient client =
                LeaderClient.builder(endpoint).tlsDir(certificates.resolve("reader")).build()) {
            KnownLeader leader = client.awaitLeader(PATIENCE);
            if (!leader.id().equals("n1") || !client.leader().equals(Optional.of(leader))) {
                throw new AssertionError("the client named " + leader + ", then " + client.leader());
            }
            CompletableFuture<Boolean> present = new CompletableFuture<>();
            CompletableFuture<Boolean> gone = new CompletableFuture<>();
            client.watch(now -> {
                if (now.isPresent()) {
                    present.complete(true);
                } else if (present.isDone()) {
                    gone.complete(true);
                }
            });
            present.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            node.destroy();
            gone.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } finally {
            node.destroyForcibly().waitFor();
        }
    }

    /** The first of three in a row, above those that a test cluster takes and below those of outgoing connections. */
    private static int freePorts() {
        return ThreadLocalRandom.current()
                .ints(100, 30_000, 32_000)
                .filter(port -> isFree(port) && isFree(port + 1) && isFree(port + 2))
                .findFirst()
                .orElseThrow();
    }

    private static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
