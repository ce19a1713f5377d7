package io.evenkeel.internal.membership;

import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.Limits;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** An empty node asks the members in its list until it can found a cluster with them, or join theirs. */
final class Search {
    /** A link that was refused just before its peer began to listen is dialled again by then. */
    private static final Duration REDIAL = Duration.ofMillis(25);

    private final Peer self;
    private final List<Peer> listed;
    private final Greeter greeter;
    private final Map<String, String> incarnations = new ConcurrentHashMap<>();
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
        incarnations.computeIfPresent(caller.getId(), (id, earlier) -> caller.getIncarnation());
        callers.offer(caller.getId());
    }

    /** Answers are kept for a second for each member, so that thirty nodes starting at once do not swamp each other. */
    Founding.Enter run(Consumer<String> waiting) throws InterruptedException {
        Duration memory = Duration.ofSeconds(listed.size());
        SortedMap<String, HelloReply> answers = new TreeMap<>();
        long forgetNanos = System.nanoTime() + memory.toNanos();
        Set<String> newcomers = Set.of();
        while (true) {
            Set<String> asked = newcomers;
            Greeter.Round round = greet(id -> !answers.containsKey(id) && (asked.isEmpty() || asked.contains(id)));
            round.answers()
                    .forEach((id, answer) ->
                            incarnations.put(id, answer.getPeer().getIncarnation()));
            answers.putAll(round.answers());
            // A node that has been wiped since it answered would found another cluster than this one.
            answers.entrySet()
                    .removeIf(answer ->
                            !answer.getValue().getPeer().getIncarnation().equals(incarnations.get(answer.getKey())));
            Founding.Decision decision = Founding.decide(self, listing(), answers);
            if (decision instanceof Founding.Enter enter) {
                return enter;
            }
            if (asked.isEmpty()) {
                waiting.accept(((Founding.Wait) decision).why() + refusals(round));
            }
            answers.values().removeIf(answer -> !answer.getCluster().isEmpty());
            boolean missedNewcomer = !round.answers().keySet().containsAll(asked);
            newcomers = awaitNewcomers(answers.keySet(), missedNewcomer ? REDIAL : memory.dividedBy(5));
            if (System.nanoTime() - forgetNanos > 0) {
                answers.clear();
                newcomers = Set.of();
                forgetNanos = System.nanoTime() + memory.toNanos();
            }
        }
    }

    /** A node says hello as it starts. Empty if no new one does, and then all that are missing are asked again. */
    private Set<String> awaitNewcomers(Set<String> known, Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        Set<String> newcomers = new HashSet<>();
        while (newcomers.isEmpty()) {
            String caller = callers.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (caller == null) {
                break;
            }
            newcomers.add(caller);
            callers.drainTo(newcomers);
            newcomers.removeAll(known);
        }
        return newcomers;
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
