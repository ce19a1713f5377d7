package io.evenkeel;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.MetricRegistry;
import io.evenkeel.testing.TestCluster;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** A second call to a builder never discards the application's code in silence. */
class BuilderTest {
    private final Evenkeel.Builder builder = Evenkeel.builder();

    @Test
    void secondWorkIsRefused() {
        builder.whileLeader(leadership -> {});

        assertThatIllegalStateException()
                .isThrownBy(() -> builder.whileLeader(leadership -> {}))
                .withMessageContainingAll("whileLeader", "one LeaderWork");
    }

    @Test
    void secondLoadSourceIsRefused() {
        builder.load(() -> 1);

        assertThatIllegalStateException()
                .isThrownBy(() -> builder.load(() -> 2))
                .withMessageContaining("gauge(name, source)");
    }

    @Test
    void secondCostOfLeadingIsRefused() {
        builder.leaderCost(new WorkMeter());
        assertThatIllegalStateException()
                .isThrownBy(() -> builder.leaderCost(() -> 2))
                .withMessageContaining("one WorkMeter");
    }

    @Test
    void secondGaugeOfOneNameIsRefused() {
        builder.gauge("queue", () -> 1).gauge("pool", () -> 2);

        assertThatIllegalStateException()
                .isThrownBy(() -> builder.gauge("queue", () -> 3))
                .withMessageContaining("queue");
    }

    @Test
    void secondRegistryIsRefusedButTheSameOneIsNot() {
        MetricRegistry registry = new MetricRegistry();
        builder.metrics(registry).metrics(registry);

        assertThatIllegalStateException()
                .isThrownBy(() -> builder.metrics(new MetricRegistry()))
                .withMessageContaining("one registry");
    }

    @Test
    void eachEligibilityCheckCanVeto() {
        AtomicBoolean first = new AtomicBoolean(true);
        AtomicBoolean second = new AtomicBoolean(true);
        try (TestCluster cluster =
                TestCluster.start(1, (id, node) -> node.eligibleWhen(first::get).eligibleWhen(second::get))) {
            for (AtomicBoolean check : new AtomicBoolean[] {first, second}) {
                cluster.awaitLeader();
                check.set(false);
                await().atMost(Duration.ofSeconds(20))
                        .until(() -> cluster.node("n1").leadership().isEmpty());
                check.set(true);
            }
        }
    }

    @Test
    void setLoadIsRefusedWhereTheNodeHasItsOwnSource() {
        try (TestCluster cluster = TestCluster.start(1, (id, node) -> node.load(() -> 50))) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> cluster.setLoad("n1", 90))
                    .withMessageContaining("n1 has a load source of its own");
        }
    }
}
