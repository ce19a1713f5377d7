package io.evenkeel.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.cli.CommandProcess;
import io.evenkeel.cli.Invocation;
import io.evenkeel.cli.certs.CertificateSet;
import io.evenkeel.client.internal.tls.Identity;
import io.evenkeel.internal.transport.FreePorts;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** One real {@code serve} process, under the limits, signals and locales that a machine may give it. */
@EnabledOnOs(OS.LINUX)
class SurroundingsTest {
    private final int port = FreePorts.next();
    private final List<Socket> sockets = new ArrayList<>();

    @TempDir
    Path dir;

    private Process node;

    @AfterEach
    void stop() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        if (node != null) {
            node.destroyForcibly().onExit().join();
        }
    }

    @Test
    void crowdsOnEveryPortLeaveTheNodeFilesToOpenAndItsProbesAnswered() throws IOException {
        serve("ulimit -n 1024");
        for (int crowded = port; crowded <= port + 2; crowded++) {
            for (int i = 0; i < 1_100; i++) {
                sockets.add(new Socket(InetAddress.getLoopbackAddress(), crowded));
            }
        }

        assertThat(health()).isEqualTo(200);
        awaitLine("refuses connections to its gRPC port");
        try (Stream<Path> open = Files.list(Path.of("/proc/" + node.pid() + "/fd"))) {
            assertThat(open.count()).isLessThan(800);
        }
    }

    @Test
    void aHangUpDoesNotStopADaemon() throws Exception {
        serve("true");
        new ProcessBuilder("sh", "-c", "kill -HUP " + node.pid()).start().waitFor();

        awaitLine("SIGHUP");
        assertThat(health()).isEqualTo(200);
    }

    @Test
    void theLogIsTheSameInEveryLocale() throws IOException {
        serve("true", "-Duser.language=ar", "-Duser.country=EG");

        assertThat(log().lines()).allMatch(line -> line.matches("\\d{4}-\\p{ASCII}+"));
    }

    @Test
    void aCertificateThatIsNotValidYetIsAFailureToTryAgainAndNotBadInput() throws IOException {
        Path certs = dir.resolve("certs");
        new CertificateSet(certs, Instant.now().plus(Duration.ofDays(2)), Duration.ofDays(9))
                .add(Map.of(Identity.ANY_NODE, List.of()));

        Invocation serve = Invocation.run(Stream.concat(words().stream(), Stream.of("--set=tls.dir=" + certs))
                .toArray());

        assertThat(serve.err()).contains("is not valid until");
        assertThat(serve.code()).isOne();
    }

    @Test
    void aNodeWhoseOwnNameIsOnLoopbackListensWhereOtherMachinesCanReachIt() throws IOException {
        Path hosts = Files.writeString(dir.resolve("hosts"), "127.0.1.1 box\n");
        Path certs = dir.resolve("certs");
        new CertificateSet(certs, Instant.now(), Duration.ofDays(90)).add(Map.of(Identity.ANY_NODE, List.of()));
        List<String> words = List.of(
                "serve",
                "--id=n1",
                "--members=n1=box:" + port + ",n2=elsewhere:" + port,
                "--data-dir=" + dir.resolve("data"),
                "--set=tls.dir=" + certs);
        node = CommandProcess.builder(List.of("-Djdk.net.hosts.file=" + hosts), words)
                .redirectError(dir.resolve("log").toFile())
                .start();
        awaitLine("waiting for n2");

        try (Socket atAnotherAddress = new Socket("127.0.0.2", port + 1)) {
            assertThat(atAnotherAddress.isConnected()).isTrue();
        }
    }

    private List<String> words() {
        return List.of("serve", "--id=n1", "--members=n1=127.0.0.1:" + port, "--data-dir=" + dir.resolve("data"));
    }

    private void serve(String preamble, String... jvmFlags) throws IOException {
        ProcessBuilder builder = CommandProcess.builder(List.of(jvmFlags), words());
        builder.command().addAll(0, List.of("sh", "-c", preamble + " && exec \"$@\"", "sh"));
        node = builder.redirectError(dir.resolve("log").toFile()).start();
        awaitLine("leads, token");
    }

    private void awaitLine(String text) throws IOException {
        await().atMost(Duration.ofMinutes(3)).until(() -> log().contains(text) || !node.isAlive());
        assertThat(log()).contains(text);
    }

    private String log() throws IOException {
        return Files.readString(dir.resolve("log"));
    }

    private int health() throws IOException {
        HttpURLConnection call = (HttpURLConnection)
                URI.create("http://127.0.0.1:" + (port + 2) + "/health").toURL().openConnection();
        call.setReadTimeout(15_000);
        return call.getResponseCode();
    }
}
