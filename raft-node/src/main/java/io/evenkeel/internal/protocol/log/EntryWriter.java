package io.evenkeel.internal.protocol.log;

import io.evenkeel.internal.protocol.RetryTimer;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Expire;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Place;
import io.evenkeel.proto.internal.Proposal;
import io.evenkeel.proto.internal.SetMembers;
import io.evenkeel.state.ClusterView;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The Raft leader's one writer. Proposals, cycles and its own commands share an entry, and whatever comes while one is
 * being committed shares the next.
 */
public final class EntryWriter {
    /** Ratis's buffers are sized for it. */
    public static final int MAX_PROPOSAL_BYTES = 24 * 1024;

    private final Cycles cycles;
    private final NewLeaderWait wait;
    private final ProposalQueue queue = new ProposalQueue();
    private final RetryTimer membersRetry = new RetryTimer();
    private final VersionUpgrade versionUpgrade = new VersionUpgrade();
    private long rounds = -1;
    private long roundBeganNanos;
    private long route = -1;

    private boolean writing;
    private boolean failed;
    private long wroteNanos;
    private @Nullable Long queuedNanos;

    public EntryWriter(Cycles cycles) {
        this.cycles = cycles;
        this.wait = new NewLeaderWait(cycles);
    }

    /** The callback hears once what became of the commands, or nothing if that is unknown. */
    public void submit(Proposal proposal, Consumer<Optional<List<Outcome>>> outcomes) {
        queue.add(proposal, outcomes);
    }

    /** Every node notes when a round begins, so that all renewals are sent together as it ends. */
    public void observe(Step step) {
        if (rounds != step.view.rounds()) {
            rounds = step.view.rounds();
            roundBeganNanos = step.now;
        }
    }

    public long roundEndsNanos(Step step) {
        return roundBeganNanos + step.timing.roundNanos();
    }

    public boolean isIdle() {
        return !writing && queue.mayAllWait();
    }

    public void step(Step step, List<Expire> expired) {
        if (route != step.route.changes()) {
            route = step.route.changes();
            wait.restart();
            writing = false;
            failed = false;
        }
        versionUpgrade.observe(step);
        if (!step.raft.leading()) {
            // Followers hear of a new Raft leader a commit before it can write.
            if (!step.self.id().equals(step.raft.leader())) {
                queue.dropAll();
            }
            return;
        }
        wait.step(step, !expired.isEmpty());
        if (wait.mayMakeCycles()) {
            cycles.advance(step);
        }
        long retryNanos = wroteNanos + step.timing.retryNanos();
        if (failed && !step.isPast(retryNanos)) {
            step.wakeAt(retryNanos);
        } else if (!writing) {
            writeIfDue(step, wait.mayPlace() ? expired : List.of());
        }
    }

    private void writeIfDue(Step step, List<Expire> expired) {
        queuedNanos = queue.isEmpty() ? null : Objects.requireNonNullElse(queuedNanos, step.now);
        long waitedNanos = Objects.requireNonNullElse(queuedNanos, step.now) + 2 * step.timing.roundLeadNanos();
        long roundEndsNanos = roundEndsNanos(step);
        boolean endsRound = step.isPast(roundEndsNanos);
        Optional<Command> members = changeOfMembers(step);
        boolean canPlace = wait.mayPlace() && step.view.wantedNodes().stream().anyMatch(step::seemsLive);
        boolean due = !isIdle()
                || step.isPast(waitedNanos)
                || endsRound
                || members.isPresent()
                || !expired.isEmpty()
                || canPlace;
        if (due || cycles.areUrgent(step)) {
            write(step, members, expired, endsRound);
        } else {
            step.wakeAt(roundEndsNanos);
            if (queuedNanos != null) {
                step.wakeAt(waitedNanos);
            }
        }
    }

    /** Cycles come before proposals because they happened before; an Expire comes after the renewal that may defeat it. */
    private void write(Step step, Optional<Command> members, List<Expire> expired, boolean endsRound) {
        Entry.Builder entry = Entry.newBuilder().setVersion(step.view.version()).setEndsRound(endsRound);
        members.ifPresent(entry::addCommands);
        int bytes = members.map(Command::getSerializedSize).orElse(0);
        for (Command cycle : cycles.commands(step)) {
            bytes += cycle.getSerializedSize();
            if (bytes <= MAX_PROPOSAL_BYTES) {
                entry.addCommands(cycle);
            }
        }
        Consumer<Optional<List<Outcome>>> senders = queue.drainTo(entry, MAX_PROPOSAL_BYTES - bytes);
        expired.forEach(expire -> entry.addCommands(Command.newBuilder().setExpire(expire)));
        if (versionUpgrade.isDue(step)) {
            entry.addCommands(step.view.raiseVersion());
        }
        if (wait.mayPlace() || entry.getCommandsList().stream().anyMatch(command -> completesHandover(step, command))) {
            entry.addCommands(Command.newBuilder().setPlace(Place.getDefaultInstance()));
        }
        if (wait.mayPlace()) {
            step.view.members().stream()
                    .map(ClusterView.Member::id)
                    .filter(id -> !step.seemsLive(id))
                    .forEach(entry::addUnreachable);
        }
        append(step, entry.build(), senders);
    }

    /** Its target has shown that it is alive, so it need not wait to hear who else is. */
    private static boolean completesHandover(Step step, Command command) {
        JobState job =
                command.hasRelease() ? step.view.jobs().get(command.getRelease().getJob()) : null;
        return job != null
                && step.view
                        .session(job.getIntent().getTargetSession())
                        .filter(target -> target.getSerial() > 0)
                        .isPresent();
    }

    private void append(Step step, Entry entry, Consumer<Optional<List<Outcome>>> senders) {
        long writtenUnder = route;
        writing = true;
        wroteNanos = step.now;
        // What did not fit has waited already.
        queuedNanos = queue.isEmpty() ? null : queuedNanos;
        step.actions.append(entry, outcomes -> {
            if (route == writtenUnder) {
                writing = false;
                failed = outcomes.isEmpty();
            }
            senders.accept(outcomes);
        });
    }

    /** The state mirrors Raft's configuration, unless that is still changing. */
    private Optional<Command> changeOfMembers(Step step) {
        List<Peer> configured = step.raft.members();
        boolean mirrored = configured.isEmpty()
                || (configured.size() == step.view.members().size()
                        && configured.stream()
                                .allMatch(peer -> step.member(peer).isPresent()));
        if (mirrored || !membersRetry.fireIfDue(step, step.timing.retryNanos())) {
            return Optional.empty();
        }
        // Raft keeps the address that a member joined with; the state has the one that it last declared.
        List<Peer> located = configured.stream()
                .map(peer -> step.member(peer).map(ClusterView.Member::peer).orElse(peer))
                .toList();
        return Optional.of(Command.newBuilder()
                .setSetMembers(SetMembers.newBuilder().addAllMembers(located))
                .build());
    }
}
