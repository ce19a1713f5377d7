package io.evenkeel.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.client.internal.Address;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The machines here are made up. Only localhost is looked up, and nothing is dialled. */
class DiscoveryDefaultsTest {
    private static final Address NAME = Address.parse("peers:7400");

    private static List<InetAddress> ips(String texts) {
        return Stream.of(texts.split(" "))
                .flatMap(text -> new Address(text, 1).ip().stream())
                .toList();
    }

    private static LocalMachine machine(String name, String interfaces, Map<String, String> names) {
        return new LocalMachine(name, ips(interfaces), host -> ips(names.getOrDefault(host, "")));
    }

    @Test
    void theAddressIsTheOneThatDiscoveryListsOrElseThatOfTheHostName() {
        String interfaces = "127.0.0.1 10.0.0.1 10.0.1.1";
        assertThat(machine("pod", interfaces, Map.of("peers", "10.0.0.9 10.0.1.1", "pod", "10.0.0.1"))
                        .address(NAME))
                .hasToString("10.0.1.1:7400");
        assertThat(machine("pod", interfaces, Map.of("pod", "10.0.0.1")).address(NAME))
                .hasToString("10.0.0.1:7400");
    }

    @Test
    void aHostNameOnLoopbackGivesWayToTheOnlyRealAddressButNotToOneOfSeveral() {
        Map<String, String> debian = Map.of("box", "127.0.1.1");
        assertThat(machine("box", "127.0.0.1 fd00::1 10.0.0.1", debian).address(NAME))
                .hasToString("10.0.0.1:7400");
        assertThatThrownBy(() -> machine("box", "10.0.0.1 10.0.1.1", debian).address(NAME))
                .hasMessageContainingAll("address: is required", "10.0.1.1");
    }

    @Test
    void theIdIsTheHostNameIfThatTellsMachinesApart() {
        Address address = Address.parse("[fd00::1]:7400");
        assertThat(machine("web-7d9f", "", Map.of()).id(address)).isEqualTo("web-7d9f");
        assertThat(machine("web." + "x".repeat(63), "", Map.of()).id(address)).isEqualTo("web");
        assertThat(machine("localhost", "", Map.of()).id(address)).isEqualTo("fd00-1-7400");
    }

    @Test
    void nodesThatAreGivenAddressesHaveIdsOfTheirOwnAndLeaveWhenTheyStop() {
        NodeConfig config =
                NodeConfig.of(Map.of("discovery.dns", "peers:7400", "address", "127.0.0.2:7400", "data-dir", "data"));
        assertThat(config.id()).isEqualTo("127-0-0-2-7400");
        assertThat(config.leavesOnStop()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        n1=box:7400,n2=far:7400        | tls.dir=certs     | 0.0.0.0
        n1=box:7400,n2=not-yet:7400    | tls.dir=certs     | 0.0.0.0
        n1=box:7400                    | tls.dir=certs     | 0.0.0.0
        n1=box:7400,n2=near:7400       | tls.dir=certs     | box
        n1=far:7400,n2=not-yet:7400    | tls.dir=certs     | far
        n1=localhost:7400              | tls.dir=certs     | localhost
        n1=127.0.1.1:7400,n2=far:7400  | tls.dir=certs     | 127.0.1.1
        n1=box:7400                    | tls.disabled=true | box
        n1=box:7400,n2=near:7400       | tls.disabled=true | box
        """)
    void anOwnNameOnLoopbackOpensEveryInterfaceOnlyForOtherMachinesAndUnderTls(
            String members, String tls, String host) {
        assertThat(listenHost("members=" + members, tls)).isEqualTo(host);
    }

    @Test
    void withoutTlsAnOwnNameOnLoopbackNeedsBind() {
        String members = "members=n1=box:7400,n2=far:7400";
        assertThatThrownBy(() -> listenHost(members, "tls.disabled=true"))
                .hasMessageContainingAll("bind: is required", "box resolves to loopback");
        assertThat(listenHost(members, "tls.disabled=true", "bind=10.0.0.1")).isEqualTo("10.0.0.1");
    }

    private static String listenHost(String... assignments) {
        Map<String, String> settings = new HashMap<>(Map.of("id", "n1", "data-dir", "d"));
        for (String assignment : assignments) {
            settings.put(assignment.split("=", 2)[0], assignment.split("=", 2)[1]);
        }
        Map<String, String> names = Map.of(
                "box",
                "127.0.1.1",
                "localhost",
                "127.0.0.1",
                "127.0.1.1",
                "127.0.1.1",
                "near",
                "127.0.0.3",
                "far",
                "10.0.0.2");
        return NodeConfig.of(settings).listenHost(machine("box", "", names).lookUp());
    }
}
