package io.evenkeel.examples.spring;

import io.evenkeel.internal.transport.FreePorts;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The example as a process, configured by its environment as a container's is. Each start has an empty disk. */
final class Instance {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final String id;
    private final int port = FreePorts.next();
    private Process process;

    Instance(String id) {
        this.id = id;
    }

    String member() {
        return id + "=127.0.0.1:" + port;
    }

    void start(String members, String databaseUrl, Path disks) throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + disks,
                ReportApplication.class.getName());
        command.environment()
                .putAll(Map.of(
                        "CLASSPATH",
                        System.getProperty("java.class.path"),
                        "EVENKEEL_ID",
                        id,
                        "EVENKEEL_MEMBERS",
                        members,
                        "EVENKEEL_DATA_DIR",
                        Files.createTempDirectory(disks, id).toString(),
                        "EVENKEEL_DRAIN_TIMEOUT",
                        "20s",
                        "SERVER_ADDRESS",
                        "127.0.0.1",
                        "SERVER_PORT",
                        Integer.toString(httpPort()),
                        "SPRING_DATASOURCE_URL",
                        databaseUrl,
                        "SPRING_DATASOURCE_USERNAME",
                        "sa",
                        "REPORT_CRON",
                        "*/4 * * * * *"));
        Path log = Files.createDirectories(Path.of("target", "rolling-deploy")).resolve(id + ".log");
        process = command.redirectErrorStream(true)
                .redirectOutput(process == null ? Redirect.to(log.toFile()) : Redirect.appendTo(log.toFile()))
                .start();
    }

    boolean isReady() {
        if (!process.isAlive()) {
            throw new IllegalStateException(id + " has exited; see target/rolling-deploy");
        }
        return get("/actuator/health/readiness")
                .handle((response, failure) -> response != null && response.statusCode() == 200)
                .join();
    }

    CompletableFuture<HttpResponse<String>> get(String path) {
        URI uri = URI.create("http://127.0.0.1:" + httpPort() + path);
        return HTTP.sendAsync(HttpRequest.newBuilder(uri).build(), BodyHandlers.ofString());
    }

    /** Sends SIGTERM. */
    CompletableFuture<Process> terminate() {
        process.destroy();
        return process.onExit();
    }

    /** Sends SIGKILL, and waits. */
    void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    /** The node's third port, which is free since its own HTTP is off. */
    private int httpPort() {
        return port + 2;
    }
}
