package io.evenkeel.internal.protocol.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Thirty nodes may share two cores, so what each does is counted. */
class CrowdTest {
    private static final int SIZE = 30;

    private final Hosts hosts = new Hosts();

    private static String first(int count) {
        return IntStream.range(0, count).mapToObj("n%1$02d=h%1$02d"::formatted).collect(Collectors.joining(","));
    }

    @Test
    void eachOfThirtyFoundersCallsEachOtherAboutOnceAndHearsTheSeatsAFewTimes() {
        List<Host> founders = new ArrayList<>();
        for (int i = 0; i < SIZE; i++) {
            founders.add(hosts.start("h%02d".formatted(i), first(SIZE)));
            hosts.run(0.05);
        }
        hosts.run(5);

        assertThat(founders).allMatch(host -> host.record().admitted());
        assertThat(hosts.hellos / SIZE).isLessThan(2 * SIZE);
        assertThat(hosts.seatsCarried / SIZE).isLessThan(8 * SIZE);
        assertThat(hosts.bytes / hosts.hellos).isLessThan(40 * SIZE);
        assertThat(hosts.saves / SIZE).isLessThan(3);
    }

    @Test
    void aClusterThatHasGrownToThirtyCallsLittleAndSendsNoSeats() {
        hosts.found(first(3), "");
        for (int i = 3; i < SIZE; i++) {
            hosts.join("h%02d".formatted(i), "n00=h00,n%1$02d=h%1$02d".formatted(i));
        }
        assertThat(hosts.seatsCarried / SIZE).isLessThan(15 * SIZE);

        hosts.hellos = 0;
        hosts.seatsCarried = 0;
        hosts.run(9);
        assertThat(hosts.hellos / 9).isLessThan(3 * SIZE / 2);
        assertThat(hosts.seatsCarried).isZero();
    }
}
