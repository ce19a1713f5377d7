package io.evenkeel.cli.demo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.MemberStatus;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** Prints the demo's lines against its clock, and notices when the user has had enough. */
final class Narrator {
    private static final int MAX_NODES_IN_LINE = 6;

    private final Terminal terminal;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final long startNanos = System.nanoTime();
    private long shownCycle;

    Narrator(Terminal terminal) {
        this.terminal = terminal;
        CompletableFuture<Void> unused = terminal.stop().get().thenRun(stopped::countDown);
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    void say(String sentence) {
        terminal.print("%5ss  %s".formatted(Formats.decimal(elapsed().toMillis() / 1000.0, 1), sentence));
    }

    void beginStep(String sentence) {
        terminal.print("");
        say(sentence);
    }

    /** One line for each new cycle, with the busiest nodes if there are many. */
    void showLoads(ClusterStatus status) {
        if (status.getCycle() <= shownCycle || !status.hasLeader()) {
            return;
        }
        shownCycle = status.getCycle();
        List<MemberStatus> shown = status.getMembersList().stream()
                .sorted(Comparator.comparing(
                                (MemberStatus member) -> !member.getId().equals(status.getLeader()))
                        .thenComparing(member -> -member.getSample()))
                .limit(MAX_NODES_IN_LINE)
                .sorted(Comparator.comparing(MemberStatus::getId))
                .toList();
        List<String> loads = shown.stream()
                .map(member -> "%s%s%4s"
                        .formatted(
                                member.getId(),
                                member.getId().equals(status.getLeader()) ? "*" : " ",
                                member.hasSample() ? Formats.decimal(member.getSample(), 0) + "%" : "-"))
                .toList();
        List<String> shares = shown.stream()
                .map(member -> Integer.toString(member.getNamedJobs()))
                .toList();
        String more = status.getMembersCount() > MAX_NODES_IN_LINE ? "  ..." : "";
        say("    " + String.join("   ", loads) + more + "    "
                + (status.getNamedJobs() > 0
                        ? "jobs " + String.join(" + ", shares)
                        : Formats.spaced(status.getReason())));
    }

    /** Throws CancellationException if the user stops the demo meanwhile. */
    void pause(Duration time) throws InterruptedException {
        if (stopped.await(time.toMillis(), MILLISECONDS) || terminal.isOutputBroken()) {
            throw new CancellationException();
        }
    }
}
