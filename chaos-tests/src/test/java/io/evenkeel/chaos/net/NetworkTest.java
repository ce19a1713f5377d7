package io.evenkeel.chaos.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.client.internal.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A partition that let traffic through would make every other test pass. Here a dials b. */
@EnabledOnOs(OS.LINUX)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NetworkTest {
    private Network network;
    private ServerSocket server;
    private Socket a;
    private Socket b;

    @BeforeEach
    void connect(@TempDir Path directory) throws IOException {
        network = new Network(List.of("a", "b"), directory);
        Address real = network.real("b").raft();
        server = new ServerSocket(real.port(), 1, InetAddress.getByName(real.host()));
        Address seen = network.seenBy("a", "b").raft();
        a = new Socket(seen.host(), seen.port());
        b = server.accept();
        assertCarries(a, b);
    }

    @AfterEach
    void close() throws IOException {
        network.close();
        a.close();
        b.close();
        server.close();
    }

    @Test
    void aDelayHoldsOneDirectionBackAndDeliversItOnHealing() throws IOException {
        List<Cut> cut = cutFromAToB(Cut.Manner.DELAY);

        assertLoses(a, b);
        assertCarries(b, a);
        network.heal(cut);
        assertThat(b.getInputStream().read()).isEqualTo(1);
    }

    @Test
    void aConnectionThatLostBytesStaysSilentAfterHealing() throws IOException {
        List<Cut> cut = cutFromAToB(Cut.Manner.DROP);

        assertLoses(a, b);
        network.heal(cut);
        assertLoses(a, b);
    }

    @Test
    void aResetEndsOpenConnections() {
        cutFromAToB(Cut.Manner.RESET);

        assertThatThrownBy(() -> a.getInputStream().read()).isInstanceOf(SocketException.class);
    }

    private List<Cut> cutFromAToB(Cut.Manner manner) {
        List<Cut> cut = List.of(new Cut(Set.of("a"), Set.of("b"), manner));
        network.cut(cut);
        return cut;
    }

    private static void assertCarries(Socket from, Socket to) throws IOException {
        from.getOutputStream().write(2);
        assertThat(to.getInputStream().read()).isEqualTo(2);
    }

    private static void assertLoses(Socket from, Socket to) throws IOException {
        from.getOutputStream().write(1);
        to.setSoTimeout(400);
        assertThatThrownBy(() -> to.getInputStream().read()).isInstanceOf(SocketTimeoutException.class);
        to.setSoTimeout(0);
    }
}
