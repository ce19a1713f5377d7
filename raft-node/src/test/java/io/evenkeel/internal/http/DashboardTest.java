package io.evenkeel.internal.http;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.Clusters;
import io.evenkeel.Evenkeel;
import io.evenkeel.Leader;
import io.evenkeel.LeadershipListener;
import io.evenkeel.client.internal.Address;
import io.evenkeel.internal.metrics.Statuses;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.HandoverStatus;
import io.evenkeel.proto.v1.History;
import io.evenkeel.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page in a real browser. Pictures of each state are left in {@code target/dashboard}. */
class DashboardTest {
    private static final List<String> THREE = List.of("n1", "n2", "n3");
    private static final List<String> THIRTY =
            IntStream.rangeClosed(1, 30).mapToObj(i -> "n" + i).toList();

    private static final String NO_BAND = "rgb(0, 0, 0)";

    private static Browser browser;
    private FakeNode node;

    @BeforeAll
    static void startBrowser(@TempDir Path profile) throws IOException {
        browser = new Browser(profile);
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @BeforeEach
    void startNode() throws IOException {
        node = new FakeNode();
        browser.screen(1240, 900, "light");
        browser.errors.clear();
    }

    @AfterEach
    void pageMadeNoError() {
        browser.open("about:blank");
        node.close();
        assertThat(browser.errors).isEmpty();
    }

    @Test
    void opensOnTheVerdictTheRecentLoadAndTheHistory() throws IOException {
        Story.play(node, THREE);

        open("Live");

        assertThat(text("#headline")).isEqualTo("n2 leads");
        assertThat(text("#sentence")).isEqualTo("n3 would have more room, but a move would not yet pay for itself.");
        assertThat(text("#progress-text")).isEqualTo("40%, to n3");
        assertThat(text("#advice")).isEqualTo("Scale out to 4 nodes");
        assertThat(browser.texts("#work, .share")).isEmpty();
        assertThat(browser.texts(".member .role")).containsExactly("follower", "leader", "candidate");
        assertThat(browser.texts("#history .move strong")).containsExactly("n1 → n2", "n1");
        assertThat(browser.texts("#history .gap")).first().isEqualTo("gap 6 ms");
        assertThat(bandAt(0.4)).isEqualTo(colourOfMember(0));
        assertThat(bandAt(0.9)).isEqualTo(colourOfMember(1)).isNotEqualTo(colourOfMember(0));
        photograph("three-nodes");

        browser.pointAt(".u-over");
        awaitText("#readout div:first-of-type .id", "n2 (leader)");
    }

    @Test
    void followsAHandoverAndAMemberLeavingWithoutAReload() {
        ClusterStatus.Builder status = Story.play(node, THREE);
        open("Live");
        browser.evaluate("document.querySelector('#history summary').click()");
        browser.evaluate("document.querySelector('#history summary').focus()");

        node.cycle(status.setHandover(HandoverStatus.newBuilder().setFrom("n2").setTo("n3")));
        awaitText("#headline", "n2 is handing over to n3");

        node.history = node.history.toBuilder()
                .addRecords(node.history.getRecords(1).toBuilder()
                        .setNumber(3)
                        .setFrom("n2")
                        .setTo("n3"))
                .build();
        status.clearHandover().setLeader("n3").setToken(Statuses.TOKEN + 1).removeMembers(1);
        node.cycle(status.setCycleTimeMillis(status.getCycleTimeMillis() + 1_000));
        awaitText("#headline", "n3 leads");
        assertThat(browser.texts(".member .id")).containsExactly("n1", "n3");
        assertThat(browser.texts("#history .move strong")).first().isEqualTo("n2 → n3");
        assertThat(text("#history [open]")).contains("n1 → n2", "price", "300");
        assertThat(text("#history summary:focus")).contains("n1 → n2");
    }

    @Test
    void thirtyNodesFitADeskAndAPhoneInLightAndDark() throws IOException {
        Story.play(node, THIRTY);
        open("Live");
        assertThat(browser.texts(".member .id")).isEqualTo(THIRTY);
        assertThat(text("[data-role=demoted]")).contains("n5", "–", "silent for 30 cycles");
        photograph("thirty-nodes");
        String light = bandAt(0.9);

        browser.screen(360, 740, "dark");

        await().atMost(30, SECONDS)
                .until(() -> !bandAt(0.9).equals(light) && bandAt(0.9).equals(colourOfMember(1)));
        assertNothingSticksOut();
        photograph("thirty-nodes-phone-dark");
    }

    @Test
    void oneJobIsFoundAmongAThousand() throws IOException {
        try (TestCluster cluster = TestCluster.start(3, DashboardTest::offerShards)) {
            cluster.node("n3").listener("relay", new LeadershipListener() {});
            cluster.awaitLeader("relay");
            cluster.awaitLeader("shard-742");
            open(Address.parse(cluster.endpoint("n1")).http().port(), "Live");
            awaitText("#jobs-hint", "The first 15 of 1002. Cost is a job's part of its node's load.");

            cluster.cutOff("n3");
            awaitText("#jobs-vacant", "1 job with no leader");
            await().atMost(30, SECONDS).until(() -> browser.texts("#jobs .bad").size() == 1);
            photograph("thousand-jobs");
            browser.evaluate("document.querySelector('#more-jobs').click()");
            await().atMost(30, SECONDS).until(() -> browser.texts("#jobs li").size() == 115);

            choose("#job-search", "D-742");
            awaitText("#jobs strong", "shard-742");
            await().atMost(30, SECONDS)
                    .until(() -> text("#jobs .id")
                            .equals(cluster.awaitLeader("shard-742").id()));
            assertThat(text("#jobs .why")).matches("\\d\\d:\\d\\d.*\\.");

            choose("#job-search", "");
            choose("#job-leader", "");
            awaitText("#jobs strong", "relay");
            browser.screen(360, 740, "dark");
            await().atMost(30, SECONDS).untilAsserted(DashboardTest::assertNothingSticksOut);
            photograph("job-without-leader-phone");

            choose("#job-search", "<b>");
            awaitText("#jobs-hint", "No job matches.");
            browser.open("about:blank");
        }
    }

    private static void offerShards(String id, Evenkeel.Builder node) {
        node.set("http.bind", "127.0.0.1").set("failover-timeout", "2s");
        for (int shard = 0; shard < 1_000; shard++) {
            node.listener("shard-" + shard, new LeadershipListener() {});
        }
    }

    private static void choose(String selector, String value) {
        browser.evaluate("(field => { field.value = '" + value
                + "'; return field.dispatchEvent(new Event('input', {bubbles: true})) })" + "(document.querySelector('"
                + selector + "'))");
    }

    @Test
    void cutOffNodeSaysSoAndNamesNoLeader() throws IOException {
        node.cycle(Story.play(node, THREE).clearLeader().setProblem("No entry has been applied for 12s"));

        open("Cut off");

        assertThat(text("#trouble")).contains("n1 is cut off", "No entry has been applied for 12s");
        assertThat(text("#headline")).isEqualTo("No known leader");
        photograph("cut-off");
    }

    @Test
    void pageGoesStaleWhileTheNodeIsFrozenAndRecoversWithIt() throws IOException {
        ClusterStatus status = Story.play(node, THREE).build();
        browser.screen(1240, 900, "dark");
        open("Live");

        CompletableFuture<ClusterStatus> thaw = new CompletableFuture<>();
        node.status = thaw::join;
        try {
            awaitText("#freshness", "Stale");
            assertThat(text("#trouble")).contains("This page is stale", "n1 has not answered for");
            assertThat(text("#headline")).isEqualTo("n2 led when last heard");
            photograph("stale-dark");
        } finally {
            thaw.complete(status);
        }

        awaitText("#freshness", "Live");
        assertThat(browser.texts("#trouble")).isEmpty();
    }

    @Test
    void clusterNotYetFoundedSaysWhomItWaitsForAndThenFillsIn() throws IOException {
        node.cycle(Statuses.unfounded().putFigures("price", 120));

        open("Waiting");

        assertThat(text("#sentence")).contains("for n2 and n3");
        assertThat(browser.texts("h2, #working, #figures")).isEmpty();
        photograph("not-founded");

        Story.play(node, THREE);
        awaitText("#headline", "n2 leads");
        await().atMost(30, SECONDS).until(() -> bandAt(0.9).equals(colourOfMember(1)));
    }

    @Test
    void policyFiguresAreOneClickAwayAndGraceAndWaitsAreInWords() throws IOException {
        ClusterStatus.Builder status = Story.play(node, THREE).setGraceMillis(2_500);
        node.cycle(status.setHandover(
                HandoverStatus.newBuilder().setFrom("n2").setTo("n3").setAwaitsRun(true)));
        History.Builder history = node.history.toBuilder();
        history.getRecordsBuilder(1).setGapMillis(2_800).setGapIsAtLeast(true);
        node.history = history.build();
        open("Live");

        assertThat(text("#headline")).isEqualTo("n2 will hand over to n3 after the run in hand");
        assertThat(text("#grace")).contains("2.5 s longer");
        assertThat(browser.texts("#history .gap")).first().isEqualTo("gap at least 2.8 s");
        assertThat(text("main")).doesNotContain("account", "price", "qualified", "leader cost");

        browser.evaluate("document.querySelector('#working summary').click()");
        assertThat(text("#working")).contains("leader cost", "account 120", "qualified cycles 3");
        photograph("figures");
    }

    @Test
    void linesGoOnWhenTheCycleIsLengthenedAndBreakAtASilence() {
        ClusterStatus.Builder status = Story.play(node, THREE).putSettings("policy.cycle", "5s");
        for (int cycle = 1; cycle <= 20; cycle++) {
            node.cycle(status.setCycleTimeMillis(status.getCycleTimeMillis() + (cycle == 15 ? 25_000 : 5_000)));
        }
        open("Live");

        assertThat(Stream.of(0.7, 0.71, 0.72, 0.97).map(DashboardTest::bandAt)).containsOnly(colourOfMember(1));
        assertThat(bandAt(0.89)).isEqualTo(NO_BAND);
    }

    @Test
    void bandNamesNoLeaderForTheGapBeforeAFailover() {
        Story.play(node, THREE);
        History.Builder history = node.history.toBuilder();
        history.getRecordsBuilder(1).setReason("failover").setGapMillis(30_000);
        node.history = history.build();
        open("Live");

        assertThat(bandAt(0.2)).isEqualTo(colourOfMember(0));
        assertThat(bandAt(0.5)).isEqualTo(NO_BAND);
    }

    @Test
    void chartOutlivesARestartOfItsNodeButNotOfItsCluster() throws IOException {
        ClusterStatus.Builder status = Story.play(node, THREE);
        open("Live");
        int port = node.address().getPort();

        node.close();
        node = new FakeNode(HttpLimits.DEFAULT, port);
        node.status = Statuses.unfounded()::build;
        awaitText("#freshness", "Waiting");
        node.cycle(status.clone().setCycle(5).setCycleTimeMillis(status.getCycleTimeMillis() - 175_000));
        awaitText("#position", "token " + Statuses.TOKEN + " · cycle 5");
        node.cycle(status.setCycle(181).setCycleTimeMillis(status.getCycleTimeMillis() + 1_000));
        awaitText("#position", "token " + Statuses.TOKEN + " · cycle 181");
        await().atMost(30, SECONDS).until(() -> bandAt(0.4).equals(colourOfMember(0)));

        node.cycle(status.setCluster("another"));
        await().atMost(30, SECONDS).until(() -> !bandAt(0.4).equals(colourOfMember(0)));
        browser.errors.removeIf(error -> error.contains("net::ERR_"));
    }

    @Test
    void tabThatWasHiddenIsNotCalledStale() {
        Story.play(node, THREE);
        open("Live");
        browser.hide();
        await().until(() -> browser.evaluate("document.hidden").getAsBoolean());
        browser.evaluate("""
                const realNow = Date.now;
                Date.now = () => realNow() + 60_000;
                window.states = [];
                document.addEventListener('visibilitychange', () => states.push(document.body.dataset.state));""");

        browser.reveal();

        await().until(() -> !browser.evaluate("states").getAsJsonArray().isEmpty());
        assertThat(browser.evaluate("states[0]").getAsString()).isNotEqualTo("stale");
        awaitText("#freshness", "Live");
    }

    @Test
    void nineNodesShowEachSideOfAPartitionAndThenOneLeader() throws IOException {
        try (TestCluster cluster = TestCluster.start(
                9,
                (id, member) -> member.set("http.bind", "127.0.0.1")
                        .set("failover-timeout", "3s")
                        .set("policy.cycle", "250ms"))) {
            Leader first = cluster.awaitLeader();
            List<String> others = Clusters.othersThan(cluster, first.id());
            List<String> majority = others.subList(0, 5);
            List<String> minority =
                    cluster.ids().stream().filter(id -> !majority.contains(id)).toList();
            open(Address.parse(cluster.endpoint(first.id())).http().port(), "Live");
            assertThat(browser.texts(".member .id")).isEqualTo(cluster.ids());

            minority.forEach(few -> majority.forEach(many -> {
                cluster.cut(few, many);
                cluster.cut(many, few);
            }));
            awaitText("#headline", "No known leader");
            assertThat(text("#freshness")).isEqualTo("Cut off");
            assertThat(browser.texts(".member .role")).doesNotContain("leader");
            photograph("nine-nodes-minority");

            String second = cluster.awaitLeaderAfter(first).id();
            open(Address.parse(cluster.endpoint(second)).http().port(), "Live");
            awaitText("#headline", second + " leads");
            awaitText("[data-role=demoted] .id", minority.toArray(String[]::new));
            assertThat(text("#history")).contains(" → " + second, "failover");
            photograph("nine-nodes-majority");

            open(Address.parse(cluster.endpoint(first.id())).http().port(), "Cut off");
            cluster.heal();
            awaitText("#headline", second + " leads");
            awaitText("#freshness", "Live");
            browser.open("about:blank");
        }
    }

    @Test
    void idsAndReasonsStayText() throws IOException {
        String markup = "<img src=x onerror=\"document.title='run'\"></script><b>bold</b>";
        List<String> ids = List.of("__proto__", markup, "w".repeat(63));
        node.cycle(
                Story.play(node, ids).setExplanation(markup).addWarnings(markup).putFigures(markup, 1));
        browser.screen(360, 740, "light");

        open("Live");

        assertThat(text("#headline")).isEqualTo(markup + " leads");
        assertThat(List.of(text("#sentence"), text("#warnings"), text("#history")))
                .allMatch(shown -> shown.contains(markup));
        assertThat(browser.texts(".member .id")).hasSameElementsAs(ids);
        assertThat(browser.evaluate("document.querySelectorAll('main img, b').length")
                        .getAsInt())
                .isZero();
        assertNothingSticksOut();
        photograph("awkward-text-phone");
    }

    @Test
    void browserWouldRefuseMarkupEvenIfThePageTriedIt() {
        open("Live");

        String outcome = browser.evaluate("try { document.body.innerHTML = '<b>'; 'set' } catch (e) { e.name }")
                .getAsString();

        assertThat(outcome).isEqualTo("TypeError");
        await().until(() -> browser.errors.removeIf(error -> error.contains("TrustedHTML")));
    }

    private void open(String freshness) {
        open(node.address().getPort(), freshness);
    }

    private static void open(int port, String freshness) {
        browser.open("http://127.0.0.1:" + port + "/");
        awaitText("#freshness", freshness);
        browser.evaluate("new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)))");
    }

    private static void awaitText(String selector, String... expected) {
        await().atMost(30, SECONDS)
                .untilAsserted(() -> assertThat(browser.texts(selector))
                        .as("%s, with errors %s", selector, browser.errors)
                        .containsExactly(expected));
    }

    private static String text(String selector) {
        return String.join("\n", browser.texts(selector));
    }

    /** The colour of the leader's band, at that share of the chart's width. */
    private static String bandAt(double share) {
        return browser.evaluate("""
                (share => {
                  const canvas = document.querySelector('#chart canvas');
                  const pixel = new OffscreenCanvas(1, 1).getContext('2d');
                  pixel.drawImage(canvas, -Math.round(canvas.width * share), -1);
                  const [r, g, b] = pixel.getImageData(0, 0, 1, 1).data;
                  return `rgb(${r}, ${g}, ${b})`;
                })""" + "(" + share + ")").getAsString();
    }

    private static String colourOfMember(int row) {
        return browser.evaluate("getComputedStyle(document.querySelectorAll('.bar')[" + row + "]).backgroundColor")
                .getAsString();
    }

    private static void assertNothingSticksOut() {
        assertThat(browser.evaluate("document.documentElement.scrollWidth - innerWidth")
                        .getAsInt())
                .isNotPositive();
    }

    private static void photograph(String name) throws IOException {
        browser.photograph(Path.of("target", "dashboard", name + ".png"));
    }
}
