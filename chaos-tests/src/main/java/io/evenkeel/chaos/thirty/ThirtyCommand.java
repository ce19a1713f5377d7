package io.evenkeel.chaos.thirty;

import com.google.errorprone.annotations.FormatMethod;
import io.evenkeel.chaos.process.Checkout;
import io.evenkeel.proto.v1.LeaderInfo;
import io.evenkeel.proto.v1.RemoveMemberRequest;
import io.evenkeel.proto.v1.TransferRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The life of a cluster of thirty. It prints what it measures, and fails if anything did not happen. */
@Command(
        name = "thirty",
        description = "Run thirty serve processes through founding, quiet, overload, failover, growth and shrinking.")
public final class ThirtyCommand implements Callable<Integer> {
    private static final int SIZE = 30;
    private static final Duration CLOSELY = Duration.ofMillis(10);

    @Option(names = "--quiet-seconds", description = "How long the cluster is left alone.")
    private int quietSeconds = 600;

    @Option(names = "--part", split = ",", description = "Which of life and growth to run.")
    private List<String> parts = List.of("life", "growth");

    private boolean failed;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path directory = Files.createTempDirectory(Checkout.target("chaos-tests"), "thirty");
        System.out.println("Logs: " + directory);
        if (parts.contains("life")) {
            try (Daemons daemons = new Daemons(directory.resolve("life"), false)) {
                found(daemons);
                stayQuiet(daemons);
                transfer(daemons);
                failOver(daemons);
            }
        }
        if (parts.contains("growth")) {
            try (Daemons daemons = new Daemons(directory.resolve("growth"), true)) {
                growAndShrink(daemons);
            }
        }
        return failed ? 1 : 0;
    }

    private void found(Daemons daemons) throws IOException, InterruptedException {
        long began = System.nanoTime();
        for (String id : Daemons.ids(SIZE)) {
            daemons.start(id, Daemons.ids(SIZE));
        }
        int turns = daemons.history(daemons.awaitAll().getLeader()).size();
        report(true, "founded, and all 30 know the leader, after %.1f s and %d turn(s)", secondsSince(began), turns);
    }

    private void stayQuiet(Daemons daemons) throws IOException, InterruptedException {
        LeaderInfo before = daemons.awaitAll();
        Duration cpu = daemons.cpuTime();
        TimeUnit.SECONDS.sleep(quietSeconds);
        double percent = daemons.cpuTime().minus(cpu).toMillis() / (10.0 * quietSeconds);
        long moves = daemons.awaitAll().getToken() - before.getToken();
        long kilobytes = daemons.largestDirectoryBytes() / 1024;
        report(
                moves == 0 && kilobytes < 5_000,
                "quiet for %d s: %d moves, %.0f %% of a core for all 30, largest data directory %d KB",
                quietSeconds,
                moves,
                percent,
                kilobytes);
    }

    private void transfer(Daemons daemons) throws InterruptedException {
        List<Long> millis = new ArrayList<>();
        List<Long> gaps = new ArrayList<>();
        for (String to : Daemons.ids(SIZE).subList(20, 27)) {
            String from = daemons.awaitAll().getLeader();
            long began = System.nanoTime();
            if (!to.equals(from)) {
                gaps.add(Math.round(daemons.admin(from)
                        .transfer(TransferRequest.newBuilder().setTo(to).build())
                        .getGapMillis()));
                millis.add((System.nanoTime() - began) / 1_000_000);
            }
        }
        report(true, "transfers took %s ms from request to answer, with gaps of at most %s ms", millis, gaps);
    }

    /** Seven leaders one by one, then the eighth together with six others. */
    private void failOver(Daemons daemons) throws InterruptedException {
        List<Long> millis = new ArrayList<>();
        SplittableRandom phase = new SplittableRandom(1);
        for (int trial = 0; trial < 7; trial++) {
            Thread.sleep(2_000 + phase.nextInt(500));
            millis.add(killLeaderAnd(0, daemons));
        }
        report(Collections.max(millis) <= 3_000, "failovers after kill -9 took %s ms", millis);
        Thread.sleep(2_000);
        long last = killLeaderAnd(6, daemons);
        daemons.awaitAll();
        report(
                daemons.running().size() == 16,
                "with 14 lost, the last 7 at once, the other 16 had a leader after %d ms",
                last);
    }

    private static long killLeaderAnd(int more, Daemons daemons) throws InterruptedException {
        LeaderInfo leader = daemons.awaitAll();
        List<String> others = daemons.running().stream()
                .filter(id -> !id.equals(leader.getLeader()))
                .toList();
        long began = System.nanoTime();
        daemons.kill(
                Stream.concat(Stream.of(leader.getLeader()), others.stream().limit(more))
                        .toList());
        daemons.awaitLeader(others.get(more), leader.getToken(), CLOSELY);
        return (System.nanoTime() - began) / 1_000_000;
    }

    private void growAndShrink(Daemons daemons) throws IOException, InterruptedException {
        for (String id : Daemons.ids(3)) {
            daemons.start(id, Daemons.ids(3));
        }
        LeaderInfo first = daemons.awaitAll();
        try (Claims claims = new Claims(daemons)) {
            long began = System.nanoTime();
            for (String id : Daemons.ids(SIZE).subList(3, SIZE)) {
                daemons.start(id, List.of("n01", id));
                daemons.awaitLeader(id, 0, Duration.ofMillis(200));
            }
            long moves = daemons.awaitAll().getToken() - first.getToken();
            report(moves == 0, "grew from 3 to 30 in %.0f s, with %d moves", secondsSince(began), moves);
            overload(daemons);
            shrink(daemons);
            report(
                    claims.heard() > 0 && claims.overlaps().isEmpty(),
                    "%d claims to lead were heard meanwhile; out of order: %s",
                    claims.heard(),
                    claims.overlaps());
        }
    }

    private void overload(Daemons daemons) throws IOException, InterruptedException {
        String best = "n17";
        daemons.setLoad(best, 5);
        TimeUnit.SECONDS.sleep(10);
        LeaderInfo leader = daemons.awaitAll();
        long began = System.nanoTime();
        daemons.setLoad(leader.getLeader(), 95);
        String next = daemons.awaitLeader(best, leader.getToken(), CLOSELY).getLeader();
        report(
                next.equals(best),
                "an overloaded leader handed over to %s after %.1f s; the least loaded was %s",
                next,
                secondsSince(began),
                best);
    }

    /** The hardest way: it is always the leader that goes. */
    private void shrink(Daemons daemons) throws InterruptedException {
        long began = System.nanoTime();
        String witness = daemons.running().get(0);
        LeaderInfo leader = daemons.awaitAll();
        while (daemons.running().size() > 3) {
            String going = leader.getLeader();
            witness = daemons.running().stream()
                    .filter(id -> !id.equals(going))
                    .findFirst()
                    .orElseThrow();
            daemons.admin(witness)
                    .removeMember(RemoveMemberRequest.newBuilder().setId(going).build());
            leader = daemons.awaitLeader(witness, leader.getToken(), CLOSELY);
            daemons.kill(List.of(going));
        }
        int members = daemons.status(witness).getMembersCount();
        report(members == 3, "shrank to %d in %.0f s, removing the leader each time", members, secondsSince(began));
    }

    @FormatMethod
    private void report(boolean asWanted, String format, Object... figures) {
        failed |= !asWanted;
        System.out.println((asWanted ? "ok      " : "FAILED  ") + String.format(Locale.ROOT, format, figures));
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}
