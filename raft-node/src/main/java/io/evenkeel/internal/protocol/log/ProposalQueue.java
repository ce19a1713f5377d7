package io.evenkeel.internal.protocol.log;

import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Proposal;
import io.evenkeel.state.version.Versions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The proposals that wait for an entry. Each sender hears once what became of its commands. */
final class ProposalQueue {
    private static final int MAX_QUEUED = 512;

    private record Queued(Proposal proposal, Consumer<Optional<List<Outcome>>> sender) {}

    private final Deque<Queued> queue = new ArrayDeque<>();

    void add(Proposal proposal, Consumer<Optional<List<Outcome>>> sender) {
        if (queue.size() < MAX_QUEUED) {
            queue.add(new Queued(proposal, sender));
        } else {
            sender.accept(Optional.empty());
        }
    }

    boolean isEmpty() {
        return queue.isEmpty();
    }

    boolean mayAllWait() {
        return queue.stream().allMatch(queued -> queued.proposal().getMayWait());
    }

    void dropAll() {
        while (!queue.isEmpty()) {
            queue.remove().sender().accept(Optional.empty());
        }
    }

    /** Moves as many as fit into the entry. Returns the callback that shares the entry's outcomes among their senders. */
    Consumer<Optional<List<Outcome>>> drainTo(Entry.Builder entry, int roomBytes) {
        List<Consumer<Optional<List<Outcome>>>> senders = new ArrayList<>();
        while (!queue.isEmpty()
                && (entry.getCommandsCount() == 0 || queue.getFirst().proposal().getSerializedSize() <= roomBytes)) {
            Queued queued = queue.remove();
            Optional<String> unknown = Versions.unknownIn(queued.proposal(), entry.getVersion());
            if (unknown.isPresent()) {
                // In the log, it would stop every replica.
                refuse(queued, unknown.get());
            } else {
                roomBytes -= queued.proposal().getSerializedSize();
                int from = entry.getCommandsCount();
                int to = entry.addAllCommands(queued.proposal().getCommandsList())
                        .getCommandsCount();
                senders.add(outcomes -> queued.sender().accept(outcomes.map(all -> all.subList(from, to))));
            }
        }
        return outcomes -> senders.forEach(sender -> sender.accept(outcomes));
    }

    private static void refuse(Queued queued, String why) {
        Outcome refusal = Outcome.newBuilder()
                .setCode(Outcome.Code.INVALID)
                .setMessage(why)
                .build();
        queued.sender().accept(Optional.of(Collections.nCopies(queued.proposal().getCommandsCount(), refusal)));
    }
}
