package io.evenkeel.examples.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.examples.scheduler.JobStore;
import io.evenkeel.testing.TestCluster;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.health.registry.HealthContributorRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

class SchedulerApplicationTest {
    @Test
    void beanLeadsRunsJobsReportsItsHealthAndClosesWithSpring() throws Exception {
        AtomicBoolean othersMayLead = new AtomicBoolean(true);
        try (TestCluster cluster = TestCluster.start(3, (id, node) -> node.eligibleWhen(othersMayLead::get))) {
            cluster.awaitLeader();
            cluster.stop("n1");
            othersMayLead.set(false);

            try (ConfigurableApplicationContext spring = startAsN1(cluster)) {
                spring.getBean(JobStore.class).add("report", Instant.now());
                await().atMost(60, SECONDS)
                        .untilAsserted(() -> assertThat(spring.getBean(JdbcTemplate.class)
                                        .queryForList("SELECT output FROM job_run", String.class))
                                .containsExactly("ran report"));
                assertThat(health(spring).getStatus()).isEqualTo(Status.UP);
                assertThat(health(spring).getDetails())
                        .containsEntry("leading", true)
                        .containsEntry("leader", "n1");

                cluster.stop("n2");
                cluster.stop("n3");

                await().atMost(60, SECONDS).untilAsserted(() -> {
                    assertThat(health(spring).getStatus()).isEqualTo(Status.DOWN);
                    assertThat(health(spring).getDetails())
                            .containsEntry("leading", false)
                            .containsKey("problem");
                });
            }

            assertThat(Thread.getAllStackTraces().keySet())
                    .extracting(Thread::getName)
                    .noneMatch(name -> name.startsWith("evenkeel-n1-"));
        }
    }

    private static ConfigurableApplicationContext startAsN1(TestCluster cluster) {
        return SpringApplication.run(
                SchedulerApplication.class,
                "--spring.main.banner-mode=off",
                "--evenkeel.id=n1",
                "--evenkeel.members=n1=" + cluster.endpoint("n1") + ",n2=" + cluster.endpoint("n2"),
                "--evenkeel.data-dir=" + cluster.dataDir("n1"),
                "--evenkeel.failover-timeout=1s",
                "--evenkeel.policy.cycle=100ms");
    }

    /** Through the registry, to show that Actuator has picked the indicator up. */
    private static Health health(ConfigurableApplicationContext spring) {
        return ((HealthIndicator)
                        spring.getBean(HealthContributorRegistry.class).getContributor("leadership"))
                .health();
    }
}
