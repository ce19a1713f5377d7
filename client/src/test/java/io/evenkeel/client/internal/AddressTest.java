package io.evenkeel.client.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressTest {
    @ParameterizedTest
    @CsvSource({
        "10.0.0.1:7400, 10.0.0.1, 10.0.0.1:7400",
        "' Node-1.Example:1 ', node-1.example, node-1.example:1",
        "3f2a:65533, 3f2a, 3f2a:65533",
        "db.example.:1, db.example., db.example.:1",
        "[::1]:7400, ::1, [::1]:7400",
        "[FD00::A]:7400, fd00::a, [fd00::a]:7400"
    })
    void namesAndBothKindsOfIpAddressHaveOneSpelling(String text, String host, String spelling) {
        assertThat(Address.parse(text).host()).isEqualTo(host);
        assertThat(Address.parse(text)).hasToString(spelling);
    }

    @ParameterizedTest
    @CsvSource({
        "10.0.0.1, has no port",
        "[::1], has no port",
        "host:0, bad port",
        "host:65534, bad port",
        "host:http, bad port",
        "host:, bad port",
        "::1:7400, goes in brackets",
        "http://host:7400, is a URL",
        ":7400, not a host name",
        "10.0.0.256:7400, not a host name",
        "10.0.1:7400, not a host name",
        "010.0.0.1:7400, not a host name",
        "a..b:7400, not a host name",
        "a-.b:7400, not a host name",
        "7400:7400, not a host name",
        "app_1:7400, has an underscore",
        "[1::2::3]:7400, not a host name"
    })
    void aMistakeIsNamed(String text, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Address.parse(text))
                .withMessageContaining(cause);
    }

    @Test
    void raftAndHttpTakeTheNextTwoPorts() {
        assertThat(Address.parse("a:7400").raft()).hasToString("a:7401");
        assertThat(Address.parse("a:7400").http()).hasToString("a:7402");
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1:1, true",
        "127.9.9.9:1, true",
        "[::1]:1, true",
        "localhost:1, true",
        "10.0.0.1:1, false",
        "0.0.0.0:1, false"
    })
    void loopbackIsToldFromTheRest(String text, boolean isLoopback) {
        assertThat(Address.parse(text).isLoopback()).isEqualTo(isLoopback);
    }
}
