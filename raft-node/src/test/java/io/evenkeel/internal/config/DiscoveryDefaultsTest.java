package io.evenkeel.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.client.internal.Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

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

    @Test
    void aNameOnLoopbackHidesANodeOnlyFromPeersElsewhere() {
        LocalMachine machine = machine("a", "", Map.of("a", "127.0.1.1", "b", "10.0.0.2", "c", "127.0.0.3"));
        Address own = Address.parse("a:7400");
        assertThat(LocalMachine.hidden(own, List.of(own, Address.parse("b:7400")), machine.lookUp()))
                .contains(ips("127.0.1.1").get(0));
        assertThat(LocalMachine.hidden(own, List.of(own, Address.parse("c:7400")), machine.lookUp()))
                .isEmpty();
    }

    @Test
    void aHiddenNodeNamesTheAddressThatItListensOnUntilBindIsSet() {
        Map<String, String> settings = new HashMap<>(Map.of(
                "id", "n1", "members", "n1=localhost:7400,n2=10.0.0.2:7400", "data-dir", "d", "tls.disabled", "true"));
        String bound = new InetSocketAddress("localhost", 0).getAddress().getHostAddress();
        assertThat(NodeConfig.of(settings).hiddenBecause().orElseThrow())
                .contains("listens on " + bound, "as localhost resolves", "set bind");

        settings.put("bind", "10.0.0.1");
        assertThat(NodeConfig.of(settings).hiddenBecause()).isEmpty();
    }
}
