package io.evenkeel.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.client.internal.Address;
import io.evenkeel.internal.disk.Disk;
import java.io.BufferedWriter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The demo's node processes, and the {@link CleanupProcess} that outlives the demo just long enough to clear them away. */
final class LocalCluster implements AutoCloseable {
    private final Process cleanup;
    private final Path directory;
    private final Map<String, Process> nodes = new LinkedHashMap<>();
    private final Map<String, ProcessBuilder> launches = new HashMap<>();

    LocalCluster() throws IOException {
        cleanup = java(
                        CleanupProcess.class,
                        List.of("-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir")),
                        List.of())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        // JVM options in the environment may print lines of their own first.
        directory = cleanup.inputReader(UTF_8)
                .lines()
                .filter(line -> line.startsWith(CleanupProcess.MADE))
                .map(line -> Path.of(line.substring(CleanupProcess.MADE.length())))
                .findFirst()
                .orElseThrow(() -> new Failure("cannot make a directory in " + System.getProperty("java.io.tmpdir")));
    }

    /** Returns each node's address, by id. */
    Map<String, Address> start(int count) throws IOException {
        LoopbackMembers members = new LoopbackMembers(directory);
        Map<String, Address> addresses = new LinkedHashMap<>();
        for (int number = 1; number <= count; number++) {
            addresses.put("n" + number, members.address("n" + number));
        }
        String list = members.list(addresses.keySet());
        for (String id : addresses.keySet()) {
            ProcessBuilder node = java(
                            DemoNode.class,
                            List.of("-Djava.io.tmpdir=" + directory, "-Djna.tmpdir=" + directory),
                            List.of(id, list, members.dataDir(id).toString()))
                    .redirectErrorStream(true)
                    .redirectOutput(logOf(id).toFile());
            launches.put(id, node);
            launch(id);
        }
        return addresses;
    }

    /** Also brings a killed node back, on its data directory. */
    void launch(String id) throws IOException {
        Process node = Objects.requireNonNull(launches.get(id)).start();
        nodes.put(id, node);
        tell(cleanup, Long.toString(node.pid()));
        tell(node, DemoNode.START);
    }

    /** Gives that node's process one of the orders that {@link DemoNode} takes. */
    void order(String id, String order) throws IOException {
        tell(Objects.requireNonNull(nodes.get(id)), order);
    }

    /** Returns the pid that it had. */
    long kill(String id) {
        return Objects.requireNonNull(nodes.remove(id)).destroyForcibly().pid();
    }

    void requireAlive() throws IOException {
        for (Map.Entry<String, Process> node : nodes.entrySet()) {
            if (!node.getValue().isAlive()) {
                List<String> log = new String(Files.readAllBytes(logOf(node.getKey())), UTF_8)
                        .lines()
                        .toList();
                throw new Failure(
                        node.getKey() + " exited with code " + node.getValue().exitValue()
                                + (log.isEmpty() ? "" : "; its log ends: " + log.get(log.size() - 1)));
            }
        }
    }

    @Override
    public void close() throws IOException {
        nodes.values().forEach(node -> node.destroyForcibly().onExit().join());
        cleanup.getOutputStream().close();
        cleanup.onExit().join();
        // In case the cleanup process was killed.
        Disk.deleteTree(directory);
    }

    private Path logOf(String id) {
        return directory.resolve(id + ".log");
    }

    private static void tell(Process process, String line) throws IOException {
        BufferedWriter input = process.outputWriter(UTF_8);
        input.write(line + "\n");
        input.flush();
    }

    private static ProcessBuilder java(Class<?> main, List<String> properties, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        // Without -XX:-UsePerfData, a killed JVM leaves a file in the system's temporary directory.
        command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms8m", "-Xmn4m"));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> flag.startsWith("-XX:SharedArchiveFile="))
                .forEach(command::add);
        command.addAll(properties);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(arguments);
        return new ProcessBuilder(command);
    }
}
