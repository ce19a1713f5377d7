package io.evenkeel.spring;

import static io.evenkeel.spring.Apps.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.Evenkeel;
import io.evenkeel.Firing;
import io.evenkeel.Leadership;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** One lazy application with every kind of method, whose one scheduler thread is stuck from the start. */
class LeaderOnlyTest {
    private static final Map<String, List<Object>> SEEN = new ConcurrentHashMap<>();
    private static final CountDownLatch UNSTICK = new CountDownLatch(1);
    private static ConfigurableApplicationContext app;

    @EnableScheduling
    static class Methods {
        @Scheduled(fixedRate = 10)
        void ordinary() throws InterruptedException {
            seen("ordinary").add(Thread.currentThread().getName());
            UNSTICK.await();
        }

        @Scheduled(cron = "${cron}", zone = "${zone}")
        @LeaderOnly("${job}")
        void cron(Instant scheduledAt, Leadership leadership) {
            seen("cron").add(scheduledAt);
            seen("cron's job").add(leadership.job() + " " + leadership.token());
        }

        @Scheduled(fixedRateString = "PT0.1S")
        @LeaderOnly("rate")
        @SuppressWarnings("UnusedMethod") // Spring allows a private one.
        private void rate(Firing firing) {
            seen("rate").add(firing.scheduledAt().toEpochMilli());
        }

        @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.DAYS)
        @Scheduled(fixedDelay = 2, timeUnit = TimeUnit.DAYS)
        @Scheduled(fixedDelay = 1, initialDelay = 1, timeUnit = TimeUnit.DAYS)
        @LeaderOnly
        void repeated() {
            seen("repeated").add(Thread.currentThread());
        }

        @Scheduled(fixedDelay = 100)
        @LeaderOnly
        void sharing() {
            seen("sharing").add(Thread.currentThread());
        }

        @Scheduled(fixedDelay = 500)
        @LeaderOnly("failing")
        void failing(Leadership leadership) throws IOException {
            seen("failing").add(leadership.token());
            throw new IOException("as planned");
        }

        @Scheduled(cron = "${off:-}")
        @LeaderOnly("off")
        void off() {}

        @EventListener
        void elected(EvenkeelEvent.Elected event) {
            seen("elected").add(event.leadership().job());
        }

        @Bean
        @Lazy
        Proxied proxied() {
            return new Proxied();
        }
    }

    static class Proxied {
        @Scheduled(fixedDelay = 100)
        @LeaderOnly("proxied")
        @Transactional
        void write() {
            seen("proxied").add(TransactionSynchronizationManager.isActualTransactionActive());
        }
    }

    @BeforeAll
    static void start() {
        // This minute and the next nine, as they show in Kathmandu, which is 45 minutes off the hour.
        long minute = Instant.now().getEpochSecond() / 60 + 45;
        String minutes = String.join(
                ",",
                LongStream.range(minute, minute + 10)
                        .mapToObj(each -> Long.toString(each % 60))
                        .toList());
        app = Apps.start(
                List.of(Methods.class),
                Apps.STANDALONE,
                "cron=* " + minutes + " * * * *",
                "zone=Asia/Kathmandu",
                "job=report",
                "spring.main.lazy-initialization=true",
                "management.endpoints.web.exposure.include=evenkeel");
    }

    @AfterAll
    static void stop() {
        UNSTICK.countDown();
        app.close();
    }

    @Test
    void cronHasItsZoneAndPlaceholdersAndTellsItsTimeAndToken() {
        assertThat(awaitSeen("cron", 2)).allMatch(time -> ((Instant) time).toEpochMilli() % 1_000 == 0);
        long token =
                app.getBean(Evenkeel.class).leadership("report").orElseThrow().token();
        assertThat(seen("cron's job")).containsOnly("report " + token);
    }

    @Test
    void rateFiresOnItsPeriod() {
        List<Object> times = awaitSeen("rate", 3);
        assertThat(times).doesNotHaveDuplicates().allMatch(time -> ((long) time - (long) times.get(0)) % 100 == 0);
    }

    @Test
    void eachOfRepeatedAnnotationsFiresAndMethodsOfOneNameShareAThread() {
        Object thread = awaitSeen("sharing", 3).get(0);
        assertThat(seen("repeated")).containsExactly(thread, thread);
    }

    @Test
    void callGoesThroughTheProxyOfALazyBean() {
        assertThat(awaitSeen("proxied", 1)).containsOnly(true);
    }

    @Test
    void methodThatThrowsFiresAgainInTheSameTurnAndIsTimedAsSpringsAre() {
        List<Object> tokens = awaitSeen("failing", 2);
        assertThat(tokens).containsOnly(tokens.get(0));
        assertThat(app.getBean(MeterRegistry.class)
                        .get("tasks.scheduled.execution")
                        .tags("code.function", "failing", "exception", "IOException")
                        .timer()
                        .count())
                .isPositive();
    }

    @Test
    void ordinaryMethodsStayWithSpringsScheduler() {
        assertThat(awaitSeen("ordinary", 1)).containsExactly("scheduling-1");
    }

    @Test
    void eventsAndTheEndpointShowEveryJobThatIsNotSwitchedOff() {
        String[] jobs = {"failing", "proxied", "rate", "report", "scheduled"};
        assertThat(awaitSeen("elected", jobs.length)).containsExactlyInAnyOrder((Object[]) jobs);

        await().untilAsserted(() -> {
            EvenkeelEndpoint.Status status = app.getBean(EvenkeelEndpoint.class).status();
            assertThat(status.problem()).isNull();
            assertThat(status.members()).containsExactly("standalone");
            assertThat(status.jobs())
                    .extracting(EvenkeelEndpoint.Job::name)
                    .hasSize(1 + jobs.length)
                    .startsWith("default")
                    .endsWith(jobs);
            assertThat(status.jobs()).extracting(EvenkeelEndpoint.Job::leader).containsOnly("standalone");
        });
    }

    @Test
    void scrapeHasTheMetricsThatTheAlertRulesUse() throws IOException {
        // The others are unknown to a node that has just started, and has no certificate.
        Pattern known =
                Pattern.compile("(?<![:\\w])evenkeel_(?!capacity_recommended|certificate_expiry|job_vacant)\\w+");
        List<String> names = known.matcher(Files.readString(Path.of("../deploy/prometheus/alerts.yml")))
                .results()
                .map(MatchResult::group)
                .toList();
        assertThat(names).contains("evenkeel_has_leader", "evenkeel_moves_total");

        await().untilAsserted(() -> {
            String scrape = app.getBean(PrometheusMeterRegistry.class).scrape();
            assertThat(scrape.lines().map(line -> line.split("[{ ]", 2)[0])).containsAll(names);
            assertThat(scrape.lines())
                    .contains(
                            "evenkeel_is_leader 1.0",
                            "evenkeel_member_role{member=\"standalone\",role=\"leader\"} 1.0",
                            "evenkeel_moves_total{outcome=\"completed\",reason=\"founded\"} 1.0");
        });
    }

    private static List<Object> seen(String what) {
        return SEEN.computeIfAbsent(what, first -> new CopyOnWriteArrayList<>());
    }

    private static List<Object> awaitSeen(String what, int count) {
        return await().until(() -> List.copyOf(seen(what)), all -> all.size() >= count);
    }
}
