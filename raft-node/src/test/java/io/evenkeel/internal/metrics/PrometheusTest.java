package io.evenkeel.internal.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.codahale.metrics.MetricRegistry;
import io.evenkeel.proto.v1.ClusterStatus;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The scrape, the alert rules and the manual agree with each other and with Prometheus's own checker. */
class PrometheusTest {
    private static final Path RULES = Path.of("../deploy/prometheus/alerts.yml");

    @Test
    void promtoolAcceptsTheScrapeWhateverItsLabelsHold() throws Exception {
        ClusterStatus awkward = Statuses.leading()
                .addMembers(Statuses.member("a\"} 1\nforged{b=\"\\é", "follower", 5))
                .build();

        assertThat(new String(scrape(awkward), UTF_8).lines()).noneMatch(line -> line.startsWith("forged"));
        assertThat(promtool(scrape(awkward), "check", "metrics")).isEmpty();
        assertThat(promtool(scrape(Statuses.unfounded().build()), "check", "metrics"))
                .isEmpty();
    }

    @Test
    void alertsFireWhenTheyShouldAndNotOtherwise() throws Exception {
        String tests = RULES.resolveSibling("alerts-test.yml").toString();

        assertThat(promtool(new byte[0], "check", "rules", "--lint-fatal", RULES.toString()))
                .contains("SUCCESS");
        assertThat(promtool(new byte[0], "test", "rules", tests)).contains("SUCCESS");
    }

    @Test
    void alertsNameOnlyMetricsThatExist() throws Exception {
        String scrape = new String(scrape(Statuses.leading().build()), UTF_8);

        assertThat(metricNames(Files.readString(RULES))).isNotEmpty().isSubsetOf(metricNames(scrape));
    }

    @Test
    void manualListsEveryMetric() throws Exception {
        List<String> declared = new String(scrape(Statuses.leading().build()), UTF_8)
                .lines()
                .filter(line -> line.startsWith("# TYPE"))
                .flatMap(line -> metricNames(line).stream())
                .toList();

        assertThat(metricNames(Files.readString(Path.of("../docs/monitoring.md"))))
                .hasSameElementsAs(declared);
    }

    private static List<String> metricNames(String text) {
        return Pattern.compile("(?<!:)evenkeel_[a-z_]+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static byte[] scrape(ClusterStatus status) {
        try (NodeMetrics metrics = new NodeMetrics("n1", new MetricRegistry(), () -> status)) {
            metrics.commitTook(3_000_000);
            return metrics.prometheusText();
        }
    }

    private static String promtool(byte[] input, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, Programs.findOrSkip("promtool").toString());
        Process promtool = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (OutputStream in = promtool.getOutputStream()) {
            in.write(input);
        }
        String output = new String(promtool.getInputStream().readAllBytes(), UTF_8);
        assertThat(promtool.waitFor()).as(output).isZero();
        return output;
    }
}
