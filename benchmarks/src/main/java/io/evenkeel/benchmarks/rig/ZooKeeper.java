package io.evenkeel.benchmarks.rig;

import io.evenkeel.chaos.process.Child;
import io.evenkeel.internal.transport.FreePorts;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Three ZooKeeper servers, set up like the sample configuration that it ships with. */
public final class ZooKeeper implements Servers {
    public static final Duration DEFAULT_TICK = Duration.ofSeconds(2);
    /** What {@code zkServer.sh} gives the JVM. */
    public static final List<String> DEFAULT_FLAGS = List.of("-Xmx1000m");

    private static final String OWN_JARS = ".*/(zookeeper|slf4j|metrics-core|snappy|commons-io|netty)[^/]*\\.jar";

    private final List<Child> servers = new ArrayList<>();
    private final List<Path> directories = new ArrayList<>();
    private final List<Integer> ports = List.of(FreePorts.next(), FreePorts.next(), FreePorts.next());

    public ZooKeeper(Lab lab, Duration tick, List<String> jvmFlags) throws IOException {
        for (int id = 1; id <= ports.size(); id++) {
            Path data = Files.createDirectory(lab.fresh("zookeeper"));
            directories.add(data);
            Files.writeString(data.resolve("myid"), Integer.toString(id));
            Path config = Files.write(data.resolve("zoo.cfg"), configuration(data, ports.get(id - 1), tick));
            List<String> command = new ArrayList<>();
            command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
            command.addAll(jvmFlags);
            command.addAll(List.of(
                    "-cp", classPath(), "org.apache.zookeeper.server.quorum.QuorumPeerMain", config.toString()));
            servers.add(lab.start("zookeeper", command, line -> {}));
        }
    }

    private List<String> configuration(Path data, int clientPort, Duration tick) {
        // The servers keep their usual patience with each other, whatever the tick.
        long scale = Math.max(1, DEFAULT_TICK.dividedBy(tick));
        List<String> lines = new ArrayList<>(List.of(
                "tickTime=" + tick.toMillis(),
                "initLimit=" + 10 * scale,
                "syncLimit=" + 5 * scale,
                "dataDir=" + data.toAbsolutePath(),
                "clientPortAddress=127.0.0.1",
                "clientPort=" + clientPort,
                "maxClientCnxns=0",
                "admin.enableServer=false"));
        for (int i = 0; i < ports.size(); i++) {
            lines.add("server.%d=127.0.0.1:%d:%d".formatted(i + 1, ports.get(i) + 1, ports.get(i) + 2));
        }
        return lines;
    }

    /** Jars that it does not need would add to its memory and its start. */
    private static String classPath() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> entry.matches(OWN_JARS))
                .collect(Collectors.joining(File.pathSeparator));
    }

    @Override
    public List<Child> processes() {
        return servers;
    }

    @Override
    public void awaitLeader() throws Exception {
        awaitServing(ports.get(0));
    }

    /** A client that tries a server that is still starting would waste part of a short session. */
    void awaitAll() throws Exception {
        for (int port : ports) {
            awaitServing(port);
        }
    }

    private static void awaitServing(int port) throws Exception {
        Lab.await("ZooKeeper", () -> {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                socket.setSoTimeout(1_000);
                socket.getOutputStream().write("srvr".getBytes(StandardCharsets.US_ASCII));
                return new String(socket.getInputStream().readAllBytes(), StandardCharsets.US_ASCII).contains("Mode: ");
            }
        });
    }

    List<Path> directories() {
        return directories;
    }

    String connectString() {
        return ports.stream().map(port -> "127.0.0.1:" + port).collect(Collectors.joining(","));
    }
}
