package io.evenkeel.spring;

import static io.evenkeel.spring.Apps.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.Evenkeel;
import io.evenkeel.Leadership;
import io.evenkeel.LeadershipListener;
import io.evenkeel.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.config.ScheduledTaskHolder;

class LifecycleTest {
    static class Ticker {
        final AtomicLong token = new AtomicLong();
        final List<String> events = new CopyOnWriteArrayList<>();

        @Scheduled(fixedDelay = 20)
        @LeaderOnly
        void tick(Leadership leadership) {
            token.set(leadership.token());
        }

        @EventListener({EvenkeelEvent.class, ContextClosedEvent.class})
        void hear(Object event) {
            events.add(event.getClass().getSimpleName());
        }
    }

    static class Hearer {
        final List<String> jobs = new CopyOnWriteArrayList<>();

        @EventListener
        void hear(EvenkeelEvent.Elected event) {
            jobs.add(event.leadership().job());
        }
    }

    static class Named {
        @Scheduled(cron = "@yearly")
        @LeaderOnly("named")
        void run() {}
    }

    /** Holds the start up, and fails it unless the default job stays with n2 meanwhile. */
    static class SlowStart {
        SlowStart(Evenkeel node) {
            await().during(Duration.ofSeconds(1))
                    .until(() -> node.leader()
                            .filter(leader -> leader.id().equals("n2"))
                            .isPresent());
        }
    }

    @EnableScheduling
    static class Scheduling {}

    static class OwnDefaultJob {
        final AtomicLong token = new AtomicLong();

        @Bean
        EvenkeelCustomizer work() {
            return builder -> builder.whileLeader(leadership -> {
                token.set(leadership.token());
                Thread.sleep(Long.MAX_VALUE);
            });
        }
    }

    @Test
    void testContextsLeadSideBySideCanBePausedAndLeaveNoThread() {
        try (ConfigurableApplicationContext first = Apps.start(List.of(Ticker.class), Apps.STANDALONE);
                ConfigurableApplicationContext second = Apps.start(List.of(OwnDefaultJob.class), Apps.STANDALONE)) {
            Ticker ticker = first.getBean(Ticker.class);
            long token = await().until(ticker.token::get, seen -> seen > 0);
            await().until(() -> second.getBean(OwnDefaultJob.class).token.get() > 0);
            assertThat(threads()).filteredOn(thread -> !thread.isDaemon()).hasSize(1);

            first.stop();
            assertThat(ticker.events).containsSubsequence("Elected", "Draining", "Revoked");
            first.start();

            await().until(() -> ticker.token.get() > token);
        }
        await().untilAsserted(() -> assertThat(threads()).isEmpty());
    }

    @Test
    void instanceWithNoNodeLeavesTheMethodsUnscheduled() {
        try (ConfigurableApplicationContext app =
                Apps.start(List.of(Ticker.class, Scheduling.class), "evenkeel.enabled=false")) {
            assertThat(app.getBeansOfType(Evenkeel.class)).isEmpty();
            assertThat(app.getBean(ScheduledTaskHolder.class).getScheduledTasks())
                    .isEmpty();
            assertThat(readiness(app)).isEqualTo(ReadinessState.ACCEPTING_TRAFFIC);
        }
    }

    @Test
    void instanceIsReadyOnceItHasJoinedAndStaysSoWithoutTheOthers() {
        try (TestCluster cluster = TestCluster.start(2)) {
            cluster.awaitLeader();
            cluster.kill("n1");
            cluster.kill("n2");
            try (ConfigurableApplicationContext app = startAsN1(cluster)) {
                assertThat(readiness(app)).isEqualTo(ReadinessState.REFUSING_TRAFFIC);

                cluster.restart("n2");
                await().until(() -> readiness(app) == ReadinessState.ACCEPTING_TRAFFIC);

                cluster.kill("n2");
                await().until(() -> app.getBean(Evenkeel.class).problem().isPresent());
                assertThat(readiness(app)).isEqualTo(ReadinessState.ACCEPTING_TRAFFIC);
            }
        }
    }

    @Test
    void instanceWhoseMethodsHaveNamesLeavesTheDefaultJobToOthers() {
        // n2 has the work for the default job, and cannot lead just now.
        try (TestCluster cluster = TestCluster.start(2, (id, builder) -> builder.eligibleWhen(() -> false))) {
            await().until(() -> cluster.node("n1").problem().isEmpty());
            cluster.kill("n1");
            try (ConfigurableApplicationContext app = startAsN1(cluster, Named.class)) {
                Evenkeel node = app.getBean(Evenkeel.class);
                await().until(() -> node.leadership("named").isPresent());

                await().during(Duration.ofMillis(500))
                        .until(() -> node.leadership().isEmpty());
            }
        }
    }

    @Test
    void methodWithNoNameRunsWhileAMemberThatLacksItLeadsTheDefaultJob() {
        try (TestCluster cluster = TestCluster.start(2)) {
            cluster.awaitLeader();
            cluster.kill("n1");
            try (ConfigurableApplicationContext app = startAsN1(cluster, SlowStart.class, Ticker.class)) {
                await().until(() -> app.getBean(Ticker.class).token.get() > 0);
                assertThat(cluster.awaitLeader().id()).isEqualTo("n2");
            }
        }
    }

    @Test
    void instanceThatIsStartingLeavesTheDefaultJobWithTheMemberThatStandsInForIt() {
        try (TestCluster cluster =
                TestCluster.start(2, (id, builder) -> builder.listener("named", new LeadershipListener() {}))) {
            cluster.awaitLeader();
            cluster.kill("n1");
            try (ConfigurableApplicationContext app = startAsN1(cluster, SlowStart.class, Named.class)) {
                assertThat(app.getBean(Evenkeel.class).leadership()).isEmpty();
            }
        }
    }

    @Test
    void instanceWithNoMethodHearsOfTheDefaultJob() {
        try (ConfigurableApplicationContext app = Apps.start(List.of(Hearer.class), Apps.STANDALONE)) {
            await().until(() -> app.getBean(Hearer.class).jobs.contains("default"));
        }
    }

    @Test
    void handOverComesBeforeTheRestOfAShutdown() {
        Ticker ticker;
        try (ConfigurableApplicationContext app = Apps.start(List.of(Ticker.class), Apps.STANDALONE)) {
            ticker = app.getBean(Ticker.class);
            await().until(() -> ticker.token.get() > 0);
        }

        assertThat(ticker.events).containsExactly("Elected", "Draining", "Revoked", "ContextClosedEvent");
    }

    private static ConfigurableApplicationContext startAsN1(TestCluster cluster, Class<?>... beans) {
        return Apps.start(
                List.of(beans),
                "evenkeel.id=n1",
                "evenkeel.members.n1=" + cluster.endpoint("n1"),
                "evenkeel.members.n2=" + cluster.endpoint("n2"),
                "evenkeel.data-dir=" + cluster.dataDir("n1"),
                "evenkeel.failover-timeout=1s");
    }

    private static ReadinessState readiness(ConfigurableApplicationContext app) {
        return app.getBean(ApplicationAvailability.class).getReadinessState();
    }

    private static List<Thread> threads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("evenkeel-(standalone|spring|keep).*"))
                .toList();
    }
}
