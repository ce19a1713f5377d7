package io.evenkeel.state.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.JobState;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class CostRuleTest {
    private final CostRule rule = new CostRule();
    private final Map<String, JobState> jobs = new TreeMap<>();

    @Test
    void noisyCostIsLoggedRarelyAndANewLevelSoon() {
        Random random = new Random(1);
        int logged = 0;
        for (int cycle = 0; cycle < 500; cycle++) {
            logged += sample(Map.of("a", 20 + 3 * random.nextGaussian()), 1_000).size();
        }
        assertThat(logged).isBetween(1, 5);

        for (int cycle = 0; cycle < 12; cycle++) {
            sample(Map.of("a", 60.0), 1_000);
        }
        assertThat(jobs.values()).allMatch(job -> job.getCost() > 50);
    }

    @Test
    void largestChangesGoFirstAndTheRestFollow() {
        Map<String, Double> costs = Map.of("a", 0.0, "b", 9.0, "c", 5.0);
        int roomForTwo = 2 * CostRule.bytesOf("a");

        assertThat(sample(costs, roomForTwo)).containsOnlyKeys("b", "c");
        assertThat(sample(costs, roomForTwo)).containsOnlyKeys("a");
        assertThat(sample(costs, roomForTwo)).isEmpty();
    }

    @Test
    void costThatIsOnItsWayOrAnothersToTellIsNotSent() {
        sample(Map.of("a", 9.0), 0);

        assertThat(rule.changes("n1", jobs, Map.of("a", 9.0), 1_000)).isEmpty();
        assertThat(rule.changes("n2", jobs, Map.of(), 1_000)).isEmpty();
        assertThat(rule.changes("n1", jobs, Map.of(), 1_000)).containsOnlyKeys("a");
    }

    private Map<String, Double> sample(Map<String, Double> costs, int maxBytes) {
        JobState held = JobState.newBuilder().setSession(1).setHolder("n1").build();
        costs.keySet().forEach(job -> jobs.putIfAbsent(job, held));
        rule.observe(costs, jobs);
        Map<String, Double> changes = rule.changes("n1", jobs, Map.of(), maxBytes);
        changes.forEach(
                (job, cost) -> jobs.put(job, held.toBuilder().setCost(cost).build()));
        return changes;
    }
}
