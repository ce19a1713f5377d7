package io.evenkeel.cli.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class AxisLabelsTest {
    @Test
    void shortNamesStayWhole() {
        assertThat(AxisLabels.of(List.of("web-1.prod", "web-2.prod"))).containsExactly("web-1.prod", "web-2.prod");
    }

    @Test
    void longNamesKeepThePartThatDiffers() {
        assertThat(AxisLabels.of(List.of("payments-worker-a7.eu.internal:9100", "payments-worker-b7.eu.internal:9100")))
                .containsExactly("\u2026a7.\u2026", "\u2026b7.\u2026");
    }

    @Test
    void namesThatStillLookAlikeAreNumbered() {
        assertThat(AxisLabels.of(List.of("paymentsworker1europewest", "paymentsworker2europewest", "db")))
                .doesNotHaveDuplicates()
                .endsWith("3. db");
    }
}
