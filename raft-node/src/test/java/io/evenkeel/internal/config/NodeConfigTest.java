package io.evenkeel.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.evenkeel.client.internal.Address;
import io.evenkeel.state.settings.SettingException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeConfigTest {
    @Test
    void threeSettingsAreEnoughForAClusterOfOne() {
        NodeConfig config = NodeConfig.of(values());
        assertThat(config.address()).isEqualTo(new Address("127.0.0.1", 7400));
        assertThat(config.failoverTimeout()).isEqualTo(Duration.ofSeconds(2));
        assertThat(config.drainTimeout()).isEqualTo(Duration.ofSeconds(5));
        assertThat(config.loadSource()).isEqualTo("system");
        assertThat(config.httpBind()).isEmpty();
        assertThat(config.replicated()).isEmpty();
    }

    @Test
    void jobsTakesAsManyOfTheLongestNamesAsAClusterDoes() {
        Map<String, String> values = values();
        String most = IntStream.range(10_000, 20_000)
                .mapToObj(i -> "j".repeat(58) + i + "=0.25")
                .collect(Collectors.joining(","));
        values.put("jobs", most);
        assertThat(NodeConfig.of(values).jobs()).hasSize(10_000);

        values.put("jobs", most + ",more");
        assertThatExceptionOfType(SettingException.class)
                .isThrownBy(() -> NodeConfig.of(values))
                .withMessageContaining("at most 10000 named jobs");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            members | n1=a:1,n1=b:1                    | members: n1 is listed twice
            members | n1=a:1,N1=b:1                    | n1 and N1 differ only in letter case
            members | n1=a:7400,n2=A:7400              | members: n1 and n2 both use a:7400
            members | n1=a:7400,n2=a:7402              | n1 and n2 overlap at a:7400 and a:7402
            members | n1=localhost:9,n2=127.0.0.1:8    | n1 and n2 overlap
            members | n1=[::1]:9,n2=[0:0::1]:9         | n1 and n2 both use
            members | n2=a:1,n3=b:1                    | id: n1 is not in members, which lists n2, n3
            members | n1=a:99999                       | members: n1: 'a:99999' has a bad port
            members | n1=a                             | members: n1: 'a' has no port
            members | a:7400,b:7400                    | 'a:7400' is not id=host:port
            members | n1=a:1,../x=b:1                  | '../x' is not a valid id
            members | n1=0.0.0.0:7400                  | which others cannot dial
            members | n1=[::]:7400                     | which others cannot dial
            discovery.dns    | a:7400                  | is set beside members
            discovery.expect | 5                       | has no effect without discovery.dns
            address          | a:7400                  | has no effect without discovery.dns
            members | ,                                | lists nobody
            id      | n 1                              | id: 'n 1' is not a valid id
            failover-timeout | 99ms                    | out of range; use 100ms to 5m
            failover-timeuot | 2s                      | did you mean failover-timeout?
            http.bind        | 0.0.0.0:8080            | takes a host alone
            http.bind        | true                    | takes a host to listen on
            bind             | 7400                    | takes a host alone
            app-address      | a b                     | with no spaces
            data-dir         | ${HOME}/data            | not expanded
            load.source      | file                    | load.file must name one
            load.weights.cpu | 0                       | at least one weight must be above 0
            """)
    void aMistakeGetsOneLineThatNamesItsCause(String key, String value, String cause) {
        assertRefused(values(key, value), cause);
    }

    @Test
    void aListMayBeSpacedOutOrWrittenOverSeveralLines() {
        assertThat(MemberList.format(MemberList.parse(" n2 = b:7400 ;\r\n n1=a:7403,\tn3=a:7400, ")))
                .isEqualTo("n1=a:7403,n2=b:7400,n3=a:7400");
    }

    @Test
    void thirtyMembersFitAndOneMoreDoesNot() {
        assertThat(NodeConfig.of(values("members", loopbackMembers(30))).members())
                .hasSize(30);
        assertRefused(values("members", loopbackMembers(31)), "lists 31 members; a cluster has at most 30");
    }

    @Test
    void plaintextOffLoopbackMustBeAskedFor() {
        String remote = "n1=127.0.0.1:7400,n2=10.0.0.2:7400";
        assertRefused(values("members", remote), "tls.dir: is required off loopback (n2 is at 10.0.0.2:7400)");
        assertRefused(values("bind", "0.0.0.0"), "tls.dir: is required off loopback (bind is 0.0.0.0)");
        assertRefused(values("members", "n1=10.0.0.1:7400", "bind", "127.0.0.1"), "n1 is at 10.0.0.1:7400");
        assertRefused(values("tls.dir", "certs", "tls.disabled", "true"), "choose one");
        assertThat(NodeConfig.of(values("members", remote, "tls.disabled", "true"))
                        .tlsDir())
                .isEmpty();
    }

    @Test
    void noNameIsLookedUpOnceTlsIsSettled() {
        NodeConfig config = NodeConfig.of(values("members", "n1=not-yet.invalid:7400", "tls.dir", "certs"), address -> {
            throw new AssertionError("looked up " + address);
        });
        assertThat(config.tlsDir()).contains(Path.of("certs"));
    }

    @Test
    void onlyThePolicySettingsThatWereGivenAreReplicated() {
        assertThat(NodeConfig.of(values("Policy.Cycle", "0.5s", "priority", "1"))
                        .replicated())
                .containsExactly(Map.entry("policy.cycle", "500ms"));
    }

    @Test
    void aLoadFileImpliesItsSourceUnlessAnotherIsNamed() {
        assertThat(NodeConfig.of(values("load.file", "load")).loadSource()).isEqualTo("file");
        assertThat(NodeConfig.of(values("load.file", "load", "load.source", "system"))
                        .loadSource())
                .isEqualTo("system");
        assertRefused(values("load.file", "load", "load.weights.cpu", "1"), "has no effect");
    }

    @Test
    void httpCanBeTurnedOffAndATildeIsTheHomeDirectory() {
        NodeConfig config = NodeConfig.of(values("http.bind", "Off", "data-dir", "~/data"));
        assertThat(config.httpBind()).isEmpty();
        assertThat(config.dataDir()).isEqualTo(Path.of(System.getProperty("user.home"), "data"));
    }

    private static String loopbackMembers(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(n -> "n" + n + "=127.0.0.1:" + (7400 + 3 * n))
                .collect(Collectors.joining(","));
    }

    private static Map<String, String> values(String... keysAndValues) {
        Map<String, String> values = new HashMap<>(Map.of("id", "n1", "members", "n1=127.0.0.1:7400", "data-dir", "d"));
        for (int i = 0; i < keysAndValues.length; i += 2) {
            values.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return values;
    }

    private static void assertRefused(Map<String, String> values, String cause) {
        assertThatExceptionOfType(SettingException.class)
                .isThrownBy(() -> NodeConfig.of(values))
                .withMessageContaining(cause)
                .withMessageNotContaining("\n");
    }
}
