package probe;

import com.codahale.metrics.MetricRegistry;
import io.evenkeel.Evenkeel;
import io.evenkeel.Leader;
import io.evenkeel.client.LeaderClient;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/**
 * An application with no gRPC of its own: it runs three nodes, hands over, and asks by HTTP and with the client. Like
 * the other probes, it takes the directory of the cluster's certificates, or nothing for plaintext.
 */
public final class NodeProbe implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(40);

    final Optional<Path> certificates;
    final TestCluster cluster;
    private final MetricRegistry metrics = new MetricRegistry();

    NodeProbe(String[] arguments, BiConsumer<String, Evenkeel.Builder> customise) {
        // Also catches a thread that keeps the JVM alive after everything is closed.
        CompletableFuture.delayedExecutor(3, TimeUnit.MINUTES).execute(() -> {
            System.out.println("The probe did not end.");
            Runtime.getRuntime().halt(1);
        });
        certificates = arguments.length == 0 ? Optional.empty() : Optional.of(Path.of(arguments[0]));
        cluster = TestCluster.start(3, (id, node) -> {
            node.set("http.bind", "127.0.0.1").set("failover-timeout", "2s").metrics(metrics);
            certificates.ifPresent(dir -> node.set("tls.dir", dir.toString()));
            customise.accept(id, node);
        });
    }

    public static void main(String[] arguments) throws Exception {
        try (NodeProbe probe = new NodeProbe(arguments, (id, node) -> {})) {
            probe.followHandOver(() -> true);
        }
    }

    /** Everything must name the leader both before and after a hand-over, and so must the caller's own check. */
    void followHandOver(Callable<Boolean> alsoFindsLeader) throws Exception {
        LeaderClient.Builder builder = LeaderClient.builder(cluster.endpoints());
        certificates.ifPresent(dir -> builder.tlsDir(dir.resolve("reader")));
        try (LeaderClient client = builder.build()) {
            Leader first = cluster.awaitLeader();
            awaitAgreement(client, alsoFindsLeader);
            cluster.restart(first.id());
            cluster.awaitLeaderAfter(first);
            awaitAgreement(client, alsoFindsLeader);
        }
        await("/status", () -> get("n1", "/status").contains("\"members\""));
        await("/metrics", () -> get("n1", "/metrics").contains("# TYPE evenkeel_"));
        await("the dashboard", () -> get("n1", "/").contains("<html"));
        await("the chart's script", () -> get("n1", "/assets/uplot.js").contains("uPlot"));
        await("the registry", () -> !metrics.getGauges().isEmpty());
    }

    String leader() {
        return cluster.awaitLeader().id();
    }

    static void await(String what, Callable<Boolean> holds) throws Exception {
        long began = System.nanoTime();
        Exception last = null;
        while (System.nanoTime() - began < PATIENCE.toNanos()) {
            try {
                if (holds.call()) {
                    return;
                }
            } catch (IOException | RuntimeException e) {
                last = e;
            }
            Thread.sleep(50);
        }
        throw new AssertionError(what + " never gave the right answer", last);
    }

    @Override
    public void close() {
        cluster.close();
    }

    private void awaitAgreement(LeaderClient client, Callable<Boolean> alsoFindsLeader) throws Exception {
        await("the client", () -> client.leader().orElseThrow().id().equals(leader()));
        await("/leader", () -> get(leader(), "/leader").contains('"' + leader() + '"'));
        await("the application's own gRPC", alsoFindsLeader);
    }

    private String get(String id, String path) throws IOException {
        int port = URI.create("//" + cluster.endpoint(id)).getPort() + 2;
        try (InputStream body = URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
