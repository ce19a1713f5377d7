package io.evenkeel.internal.protocol.log;

import io.evenkeel.internal.protocol.RetryTimer;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Expire;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Place;
import io.evenkeel.proto.internal.Proposal;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.proto.internal.SetMembers;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.version.Versions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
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

    private static final int MAX_QUEUED = 512;

    private record Queued(Proposal proposal, Consumer<Optional<List<Outcome>>> outcomes) {}

    private final Cycles cycles;
    private final Deque<Queued> queue = new ArrayDeque<>();
    private final RetryTimer membersRetry = new RetryTimer();
    private final VersionUpgrade versionRise = new VersionUpgrade();
    private long rounds = -1;
    private long roundBeganNanos;
    private long route = -1;
    private boolean heardEnough;
    private boolean hasSamples;
    private boolean writing;
    private boolean failed;
    private long wroteNanos;
    private @Nullable Long queuedNanos;

    public EntryWriter(Cycles cycles) {
        this.cycles = cycles;
    }

    /** The callback hears once what became of the commands, or nothing if that is unknown. */
    public void submit(Proposal proposal, Consumer<Optional<List<Outcome>>> outcomes) {
        if (queue.size() < MAX_QUEUED) {
            queue.add(new Queued(proposal, outcomes));
        } else {
            outcomes.accept(Optional.empty());
        }
    }

    /** Every node notes when a round begins, so that all renewals are sent together as it ends. */
    public long roundEndsNanos(Step step) {
        if (rounds != step.view.rounds()) {
            rounds = step.view.rounds();
            roundBeganNanos = step.now;
        }
        return roundBeganNanos + step.timing.roundNanos();
    }

    public boolean isIdle() {
        return !writing && queue.stream().allMatch(queued -> queued.proposal().getMayWait());
    }

    public void step(Step step, List<Expire> expired) {
        if (route != step.route.changes()) {
            route = step.route.changes();
            heardEnough = false;
            hasSamples = false;
            writing = false;
            failed = false;
        }
        versionRise.observe(step);
        if (!step.raft.leading()) {
            // Followers hear of a new Raft leader a commit before it can write.
            while (!queue.isEmpty() && !step.self.id().equals(step.raft.leader())) {
                queue.remove().outcomes().accept(Optional.empty());
            }
            return;
        }
        heardEnough = heardEnough || hasHeardEnough(step);
        if (heardEnough && !hasSamples) {
            cycles.inherit(step);
        }
        hasSamples = hasSamples || (heardEnough && (!expired.isEmpty() || hasAllSamples(step)));
        if (hasSamples) {
            cycles.advance(step);
        }
        long retryNanos = wroteNanos + step.timing.retryNanos();
        if (failed && !step.isPast(retryNanos)) {
            step.wakeAt(retryNanos);
        } else if (!writing) {
            writeIfDue(step, heardEnough ? expired : List.of());
        }
    }

    /** A new Raft leader gives the others a moment to answer, report and declare themselves, lest the quickest win. */
    private boolean hasHeardEnough(Step step) {
        long patienceNanos = step.route.sinceNanos() + 2 * step.timing.retryNanos();
        step.wakeAt(patienceNanos);
        JobState job = step.view.defaultJob();
        boolean heardAll = !step.view.members().isEmpty()
                && step.view.members().stream()
                        .allMatch(member -> (Jobs.isHeld(job) && member.id().equals(job.getHolder()))
                                || (step.seemsLive(member.id())
                                        && cycles.hasHeardFrom(member)
                                        && step.view.ranking().contains(member.id())));
        return heardAll || step.isPast(patienceNanos);
    }

    /**
     * Cycles are not made anew without the samples of a node that may only be pausing, as the last Raft leader may be.
     * It would pass for silent, and lose its averages.
     */
    private boolean hasAllSamples(Step step) {
        SessionState holder =
                step.view.session(step.view.defaultJob().getSession()).orElse(SessionState.getDefaultInstance());
        long patienceNanos = step.route.sinceNanos() + step.timing.leaseNanos() + Timing.nanos(holder.getGraceMillis());
        step.wakeAt(patienceNanos);
        return step.isPast(patienceNanos)
                || step.view.members().stream()
                        .filter(member ->
                                step.seemsLive(member.id()) || member.id().equals(holder.getNode()))
                        .allMatch(cycles::hasHeardFrom);
    }

    private void writeIfDue(Step step, List<Expire> expired) {
        queuedNanos = queue.isEmpty() ? null : Objects.requireNonNullElse(queuedNanos, step.now);
        long waitedNanos = Objects.requireNonNullElse(queuedNanos, step.now) + 2 * step.timing.roundLeadNanos();
        long roundEndsNanos = roundEndsNanos(step);
        boolean endsRound = step.isPast(roundEndsNanos);
        Optional<Command> members = changeOfMembers(step);
        boolean canPlace = heardEnough && step.view.wantedNodes().stream().anyMatch(step::seemsLive);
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
        int first = entry.getCommandsCount();
        List<Queued> taken = new ArrayList<>();
        while (!queue.isEmpty()
                && (entry.getCommandsCount() == 0
                        || bytes + queue.getFirst().proposal().getSerializedSize() <= MAX_PROPOSAL_BYTES)) {
            Queued queued = queue.remove();
            if (refuseIfUnknown(queued, step.view.version())) {
                continue;
            }
            bytes += queued.proposal().getSerializedSize();
            entry.addAllCommands(queued.proposal().getCommandsList());
            taken.add(queued);
        }
        expired.forEach(expire -> entry.addCommands(Command.newBuilder().setExpire(expire)));
        if (versionRise.isDue(step)) {
            entry.addCommands(step.view.raiseVersion());
        }
        if (heardEnough || entry.getCommandsList().stream().anyMatch(command -> completesHandover(step, command))) {
            entry.addCommands(Command.newBuilder().setPlace(Place.getDefaultInstance()));
        }
        if (heardEnough) {
            step.view.members().stream()
                    .map(ClusterView.Member::id)
                    .filter(id -> !step.seemsLive(id))
                    .forEach(entry::addUnreachable);
        }
        append(step, entry.build(), first, taken);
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

    /** In the log, it would stop every replica. */
    private static boolean refuseIfUnknown(Queued queued, int version) {
        Optional<String> unknown = Versions.unknownIn(queued.proposal(), version);
        unknown.ifPresent(why -> {
            Outcome refusal = Outcome.newBuilder()
                    .setCode(Outcome.Code.INVALID)
                    .setMessage(why)
                    .build();
            queued.outcomes()
                    .accept(Optional.of(Collections.nCopies(queued.proposal().getCommandsCount(), refusal)));
        });
        return unknown.isPresent();
    }

    private void append(Step step, Entry entry, int first, List<Queued> taken) {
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
            int next = first;
            for (Queued queued : taken) {
                int from = next;
                next += queued.proposal().getCommandsCount();
                queued.outcomes()
                        .accept(outcomes.map(all ->
                                all.subList(from, from + queued.proposal().getCommandsCount())));
            }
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
