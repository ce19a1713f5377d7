package io.evenkeel.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportTest {
    private final Report report = new Report();

    @Test
    void theMedianIsTheMiddleOrBetweenTheTwoMiddles() {
        assertThat(Samples.of(9, 1, 2).median()).isEqualTo(2);
        assertThat(Samples.of(9, 1, 2, 4).median()).isEqualTo(3);
    }

    @Test
    void theTailLeavesOutTheWorstOnlyFromTwentyTrials() {
        assertThat(Samples.of(IntStream.rangeClosed(1, 19).asDoubleStream().toArray())
                        .percentile(95))
                .isEqualTo(19);
        assertThat(Samples.of(IntStream.rangeClosed(1, 20).asDoubleStream().toArray())
                        .percentile(95))
                .isEqualTo(19);
    }

    @Test
    void aTargetIsMetUpToItsLimitAndMissedBeyond() {
        report.atMost("a", 1.25, 1.25);
        report.atMost("b", 1.26, 1.25);
        report.atLeast("c", 0.79, 0.8);

        assertThat(report.markdown())
                .contains(
                        "| a | 1.25 | at most 1.25 | met |",
                        "| b | 1.26 | at most 1.25 | **missed** |",
                        "| c | 0.790 | at least 0.800 | **missed** |");
    }

    @Test
    void aMissingPeerIsNamedAndItsRatioHasNoVerdict() {
        Samples peer = report.<Samples>attempt("etcd", () -> {
                    throw new ExecutionException(new Missing("not installed"));
                })
                .orElse(Samples.NONE);
        report.atMost("ratio", 5 / peer.median(), 1);

        assertThat(report.markdown()).contains("missing: not installed", "| ratio | - | at most 1 | not measured |");
        assertThat(report.failed()).isFalse();
    }

    @Test
    void aBrokenStepFailsTheReport() {
        report.attempt("etcd", () -> {
            throw new IllegalStateException("no\nleader");
        });

        assertThat(report.markdown()).contains("FAILED", "no leader");
        assertThat(report.failed()).isTrue();
    }
}
