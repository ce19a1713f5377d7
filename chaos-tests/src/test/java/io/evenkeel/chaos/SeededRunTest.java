package io.evenkeel.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.chaos.check.Judgement;
import io.evenkeel.chaos.faults.ChaosRun;
import io.evenkeel.chaos.history.Kind;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf(value = "io.evenkeel.chaos.disk.FaultyDisk#isAvailable", disabledReason = "needs Linux and cc")
class SeededRunTest {
    @Test
    void aShortRunOfRandomFaultsBreaksNoPromise() throws Exception {
        ChaosRun run = new ChaosRun(Long.getLong("seed", 1), 3, 9, 12, Duration.ofSeconds(1));
        System.out.println(run.command());

        Judgement judgement = run.run(RealCluster.evidenceFor(getClass()), done -> {});

        System.out.println(judgement.summary());
        assertThat(judgement.untimedViolations()).isEmpty();
        assertThat(judgement.count(Kind.FAULT)).isGreaterThanOrEqualTo(run.faults());
        assertThat(judgement.turns()).hasSizeGreaterThan(1);
        assertThat(judgement.turnsOfNamedJobs()).hasSizeGreaterThan(run.namedJobs());
    }
}
