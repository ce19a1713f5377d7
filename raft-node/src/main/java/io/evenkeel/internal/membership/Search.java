package io.evenkeel.internal.membership;

import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.Limits;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** An empty node asks the members in its list until it can found a cluster with them, or join theirs. */
final class Search {
    private final Peer self;
    private final List<Peer> listed;
    private final Greeter greeter;
    private final BlockingQueue<String> callers = new ArrayBlockingQueue<>(Limits.MAX_MEMBERS);

    Search(Peer self, List<Peer> listed, Greeter greeter) {
        this.self = self;
        this.listed = listed;
        this.greeter = greeter;
    }

    List<String> listing() {
        return listed.stream()
                .map(peer -> peer.getId() + "=" + peer.getAddress())
                .toList();
    }

    void greetedBy(Peer caller) {
        callers.offer(caller.getId());
    }

    /** The decision always rests on one fresh round of everyone, never on answers gathered over time. */
    Founding.Enter run(Consumer<String> waiting) throws InterruptedException {
        while (true) {
            Greeter.Round round = greet(id -> true);
            Founding.Decision decision = Founding.decide(self, listing(), round.answers());
            if (decision instanceof Founding.Enter enter) {
                return enter;
            }
            waiting.accept(((Founding.Wait) decision).why() + refusals(round));
            awaitNewcomers(round.answers());
        }
    }

    /** A node says hello as it starts, so thirty that start slowly need not all keep asking one another. */
    private void awaitNewcomers(SortedMap<String, HelloReply> answers) throws InterruptedException {
        long deadline =
                System.nanoTime() + Duration.ofMillis(150L * listed.size()).toNanos();
        while (Founding.decide(self, listing(), answers) instanceof Founding.Wait) {
            String caller = callers.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (caller == null) {
                return;
            }
            if (!answers.containsKey(caller)) {
                answers.putAll(greet(caller::equals).answers());
            }
        }
    }

    private Greeter.Round greet(Predicate<String> which) throws InterruptedException {
        return greeter.greet(listed.stream()
                .filter(peer -> !peer.getId().equals(self.getId()) && which.test(peer.getId()))
                .toList());
    }

    private static String refusals(Greeter.Round round) {
        return round.refusals().entrySet().stream()
                .limit(3)
                .map(refusal -> "; " + refusal.getKey() + ": " + refusal.getValue())
                .collect(Collectors.joining());
    }
}
