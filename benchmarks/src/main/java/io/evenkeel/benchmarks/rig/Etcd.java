package io.evenkeel.benchmarks.rig;

import io.evenkeel.benchmarks.report.Missing;
import io.evenkeel.chaos.process.Child;
import io.evenkeel.cli.watchdog.Programs;
import io.evenkeel.internal.transport.FreePorts;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/** Three etcd servers, from the programs on the {@code PATH}. */
public final class Etcd implements Servers {
    public static final List<String> TUNED = List.of("--heartbeat-interval=30", "--election-timeout=300");

    private final List<Child> servers = new ArrayList<>();
    private final List<String> endpoints = new ArrayList<>();

    public Etcd(Lab lab, List<String> flags) {
        List<Integer> ports = List.of(FreePorts.next(), FreePorts.next(), FreePorts.next());
        String cluster =
                ports.stream().map(port -> "e" + port + "=" + url(port + 1)).collect(Collectors.joining(","));
        for (int port : ports) {
            List<String> command = server(
                    "--name=e" + port,
                    "--data-dir=" + lab.fresh("etcd"),
                    "--listen-client-urls=" + url(port),
                    "--advertise-client-urls=" + url(port),
                    "--listen-peer-urls=" + url(port + 1),
                    "--initial-advertise-peer-urls=" + url(port + 1),
                    "--initial-cluster=" + cluster);
            command.addAll(flags);
            servers.add(lab.start("etcd", command, line -> {}));
            endpoints.add(url(port));
        }
    }

    public static String version(Lab lab) {
        return lab.ask(server("--version")).stream()
                .filter(line -> line.startsWith("etcd Version: "))
                .map(line -> line.substring(line.indexOf(':') + 2))
                .findFirst()
                .orElse("of unknown version");
    }

    @Override
    public List<Child> processes() {
        return servers;
    }

    /** A server answers nothing until it has committed its own arrival, for which it needs a leader. */
    @Override
    public void awaitLeader() throws Exception {
        Lab.await("etcd", () -> read(open("/version")).contains("etcdserver"));
    }

    List<String> client() {
        return new ArrayList<>(List.of(installed("etcdctl"), "--endpoints=" + String.join(",", endpoints)));
    }

    /** Whether just that many candidates stand in the election. */
    boolean hasCandidates(String election, int count) throws IOException {
        HttpURLConnection call = open("/v3/kv/range");
        call.setDoOutput(true);
        String range = "{\"key\":\"%s\",\"range_end\":\"%s\",\"count_only\":true}"
                .formatted(base64(election + "/"), base64(election + "0"));
        call.getOutputStream().write(range.getBytes(StandardCharsets.UTF_8));
        return read(call).contains("\"count\":\"" + count + "\"");
    }

    private HttpURLConnection open(String path) throws IOException {
        var call =
                (HttpURLConnection) URI.create(endpoints.get(0) + path).toURL().openConnection();
        call.setReadTimeout(10_000);
        return call;
    }

    private static String read(HttpURLConnection call) throws IOException {
        try (InputStream body = call.getInputStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static List<String> server(String... flags) {
        // etcd 3.4 refuses to start on Arm without this, and ignores it elsewhere.
        List<String> command = new ArrayList<>(List.of("env", "ETCD_UNSUPPORTED_ARCH=arm64", installed("etcd")));
        command.addAll(List.of(flags));
        return command;
    }

    private static String installed(String program) {
        return Programs.find(program)
                .orElseThrow(() -> new Missing(program + " is not on the PATH"))
                .toString();
    }

    private static String url(int port) {
        return "http://127.0.0.1:" + port;
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }
}
