package io.evenkeel.internal.protocol.sim;

import static io.evenkeel.internal.protocol.sim.World.LEASE;

import io.evenkeel.internal.protocol.RaftView;
import io.evenkeel.internal.protocol.ReplicaLag;
import io.evenkeel.internal.protocol.Route;
import io.evenkeel.internal.protocol.Self;
import io.evenkeel.internal.protocol.Step;
import io.evenkeel.internal.protocol.Timing;
import io.evenkeel.internal.protocol.session.HeldSession;
import io.evenkeel.internal.protocol.session.Promises;
import io.evenkeel.internal.protocol.session.SessionExpiry;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Confirmation;
import io.evenkeel.proto.internal.Declare;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Expire;
import io.evenkeel.proto.internal.JobOffer;
import io.evenkeel.proto.internal.Offer;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.PeerRequest;
import io.evenkeel.proto.internal.Place;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.internal.SetMembers;
import io.evenkeel.proto.internal.Withdrawal;
import io.evenkeel.state.ClusterState;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * One seed's run of the session rules alone, against a log and a network that keep no promise of time. Every node may
 * expire the session, members change at will, and replicas lag. Breaking some of the rules takes three or four faults
 * at once, which a whole cluster's run meets too seldom.
 */
final class SessionRun {
    private static final int IDS = 7;
    private static final int LEASES = 12;

    private final long seed;
    private final SplittableRandom random;
    private final Agenda agenda = new Agenda();
    private final ClusterState state = ClusterState.withoutDigest();
    private final List<ClusterView> views = new ArrayList<>(List.of(state.view()));
    private final List<Participant> running = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();
    /** Each id's newest data directory. */
    private final List<Peer> peers = new ArrayList<>();
    /** How long a message between each pair of ids takes just now; negative if it is lost. */
    private final long[] delays = new long[IDS * IDS];

    private final Timing timing;
    private final List<Runnable> faults = new ArrayList<>();
    private final Participant holder;
    private final HeldSession session;
    private long logDelayNanos;
    private long pauseNanos;

    private SessionRun(long seed) {
        this.seed = seed;
        random = new SplittableRandom(seed);
        timing = new Timing(LEASE, 0, pick(0L, LEASE, 2 * LEASE), pick(LEASE, 10 * LEASE));
        for (int id = 0; id < IDS; id++) {
            peers.add(Peer.newBuilder().setId("n" + id).setIncarnation("first").build());
            running.add(new Participant(id));
        }
        holder = running.get(0);
        commit(members(peers.subList(0, pick(3, 3, 4, 5))));
        running.forEach(node -> commit(node.declaration()));
        commit(Command.newBuilder()
                .setOffer(Offer.newBuilder()
                        .setNode("n0")
                        .setProcess(holder.self.process())
                        .setSerial(1)
                        .addOffered(JobOffer.newBuilder().setJob(Jobs.DEFAULT))));
        commit(Command.newBuilder().setPlace(Place.getDefaultInstance()));
        session = new HeldSession(1, holder.promises, timing, holder.clock.readingAt(0));
    }

    /** Returns what the run came across. */
    static Set<String> play(long seed) {
        SessionRun run = new SessionRun(seed);
        run.play();
        return run.seen;
    }

    private void play() {
        List<Runnable> kinds = List.of(
                () -> isolate(0, anyDelay()),
                () -> isolate(0, 0),
                () -> isolate(random.nextInt(IDS), anyDelay()),
                () -> delays[random.nextInt(IDS)] = anyDelay(),
                () -> delays[IDS * random.nextInt(IDS)] = anyDelay(),
                () -> logDelayNanos = anyDelay(),
                () -> holder.lagFor(random.nextLong(5 * LEASE)),
                () -> running.get(random.nextInt(running.size())).lagFor(random.nextLong(3 * LEASE)),
                () -> pauseNanos = random.nextBoolean() ? 0 : random.nextLong(3 * LEASE),
                () -> restart(1 + random.nextInt(IDS - 1), false),
                () -> restart(1 + random.nextInt(2), random.nextInt(3) == 0),
                this::cutHolderOffAndRestartWitnesses,
                this::askForGraceBriefly,
                this::askForGraceThatIsNeverLogged,
                this::wipeTheOneWitnessInReach,
                this::replaceWitnessesBehindTheHoldersBack,
                this::delayAWithdrawalPastARenewal,
                this::changeMembers);
        for (int i = random.nextInt(3, 9); i > 0; i--) {
            faults.add(kinds.get(random.nextInt(kinds.size())));
        }
        faults.add(() -> delays[random.nextInt(1, IDS)] = pick(-1L, -1L, 0L));
        for (int i = random.nextInt(10, 70); i > 0; i--) {
            agenda.at(
                    random.nextLong(LEASES * LEASE),
                    () -> faults.get(random.nextInt(faults.size())).run());
        }
        agenda.runUntil(() -> holder.view().session(1).isEmpty(), LEASES * LEASE);
    }

    private void cutHolderOffAndRestartWitnesses() {
        isolate(0, -1);
        List.of(1, 2, 3).forEach(id -> restart(id, false));
        agenda.after(3 * LEASE, () -> isolate(0, 0));
    }

    private void askForGraceBriefly() {
        pauseNanos = 2 * LEASE;
        agenda.after(random.nextLong(3 * LEASE), () -> pauseNanos = 0);
    }

    private void askForGraceThatIsNeverLogged() {
        logDelayNanos = -1;
        pauseNanos = 2 * LEASE;
        agenda.after(LEASE / 2, () -> {
            holder.lagFor(3 * LEASE);
            cutHolderOffAndRestartWitnesses();
        });
        agenda.after(LEASE * 3 / 2, () -> logDelayNanos = 0);
    }

    private void wipeTheOneWitnessInReach() {
        delays[2] = -1;
        restart(1, true);
    }

    private void replaceWitnessesBehindTheHoldersBack() {
        logDelayNanos = LEASE / 50;
        commit(members(List.of(peers.get(0), peers.get(3), peers.get(4))));
        delays[3] = -1;
        delays[4] = -1;
        agenda.after(LEASE / 100, () -> holder.lagFor(3 * LEASE));
    }

    private void delayAWithdrawalPastARenewal() {
        logDelayNanos = -1;
        isolate(0, -1);
        delays[2 * IDS + 1] = 2 * LEASE;
        agenda.after(LEASE * 3 / 2, () -> {
            logDelayNanos = 0;
            delays[2] = 0;
        });
    }

    private void isolate(int id, long delayNanos) {
        for (int other = 0; other < IDS; other++) {
            delays[IDS * id + other] = delayNanos;
        }
    }

    /** A wiped node's old process runs on. */
    private void restart(int id, boolean wiped) {
        if (wiped) {
            peers.set(
                    id,
                    peers.get(id).toBuilder()
                            .setIncarnation("i" + random.nextInt())
                            .build());
        }
        running.removeIf(node -> node.self.is(peers.get(id)));
        Participant node = new Participant(id);
        running.add(node);
        propose(node.declaration());
    }

    private void changeMembers() {
        propose(members(peers.stream()
                .filter(peer -> peer.getId().equals("n0") || random.nextInt(3) == 0)
                .toList()));
        running.forEach(node -> agenda.after(LEASE / 100, () -> propose(node.declaration())));
    }

    private static Command.Builder members(List<Peer> members) {
        return Command.newBuilder().setSetMembers(SetMembers.newBuilder().addAllMembers(members));
    }

    private void propose(Command.Builder command) {
        if (logDelayNanos >= 0) {
            agenda.after(logDelayNanos + random.nextLong(1 + logDelayNanos / 2), () -> commit(command));
        }
    }

    private void commit(Command.Builder command) {
        Outcome outcome = state.apply(
                        views.size(), Entry.newBuilder().addCommands(command).build())
                .get(0);
        views.add(state.view());
        if (outcome.getCode() == Outcome.Code.ACCEPTED) {
            seen.add(command.getKindCase().name());
        }
        if (command.hasExpire()) {
            check();
        }
        running.forEach(Participant::wake);
    }

    private void check() {
        long leftNanos = session.deadlineNanos() - holder.clock.readingAt(agenda.now());
        if (leftNanos > 0 && state.view().session(1).isEmpty()) {
            throw new AssertionError("seed " + seed + ": [no lease after an expiry] " + Timeline.seconds(leftNanos)
                    + " are left at " + Timeline.seconds(agenda.now()));
        }
    }

    private long anyDelay() {
        return pick(-1L, -1L, 0L, 0L, random.nextLong(LEASE), random.nextLong(4 * LEASE));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** One process, as a witness, as a Raft leader that may expire the session, and perhaps as the holder. */
    private final class Participant extends NoActions {
        final int id;
        final Self self;
        final Clock clock = Clock.random(random, agenda.now(), 8 * LEASE);
        final Promises promises = new Promises();
        final SessionExpiry expiry = new SessionExpiry(promises);
        final Route route = new Route();
        final ReplicaLag lag = new ReplicaLag(timing);
        final RaftView raft;
        final Alarm alarm = new Alarm(agenda, () -> step(step -> {}));
        ClusterView view = views.get(0);
        long lagsUntil;
        long proposedStamp;

        Participant(int id) {
            this.id = id;
            self = Self.of(peers.get(id), random.nextLong() | 1, Profile.newBuilder(), timing);
            raft = new RaftView(1, self.id(), true, Set.of(), List.of(), false);
            expiry.appliedEarlier(stepNow(), state.view().index());

            wake();
        }

        Command.Builder declaration() {
            long known = state.view()
                    .member(self.id())
                    .map(ClusterView.Member::process)
                    .orElse(0L);
            return Command.newBuilder()
                    .setDeclare(Declare.newBuilder()
                            .setPeer(self.peer())
                            .setProfile(self.profile())
                            .setPreviousProcess(known));
        }

        void lagFor(long nanos) {
            lagsUntil = agenda.now() + nanos;
        }

        ClusterView view() {
            if (agenda.now() >= lagsUntil || view.sessions().isEmpty()) {
                view = view.lastSession() > 0 && view.sessions().isEmpty() ? view : state.view();
            }
            return view;
        }

        void wake() {
            alarm.noLaterThan(agenda.now() + 1_000);
        }

        private Step stepNow() {
            return new Step(self, clock.readingAt(agenda.now()), view(), raft, route, lag, this);
        }

        void step(Consumer<Step> message) {
            if (!running.contains(this)) {
                return;
            }
            Step step = stepNow();

            route.observe(raft, self, step.now);
            promises.forgetEnded(step);
            message.accept(step);
            if (this == holder) {
                step.view
                        .session(1)
                        .ifPresent(logged -> session.step(
                                step,
                                logged,
                                new HeldSession.Demand(0, pauseNanos, step.now + LEASE * 10, Optional::empty)));
                step.commands().forEach(command -> propose(command.toBuilder()));
                check();
            } else if (id <= 3) {
                for (Expire expire : expiry.step(step)) {
                    if (proposedStamp != expire.getStamp() && expire.getSession() == 1) {
                        proposedStamp = expire.getStamp();
                        propose(Command.newBuilder().setExpire(expire));
                    }
                }
            }
            if (id <= 3) {
                alarm.noLaterThan(clock.trueTimeOf(step.wakeNanos()));
            }
        }

        /** A request to withdraw may reach a node that has been wiped, and a request to extend its predecessor. */
        @Override
        public void send(Peer to, PeerRequest request) {
            for (Participant other : running) {
                if (request.hasExtend() ? other.self.is(to) : other.self.id().equals(to.getId())) {
                    deliver(other, step -> other.answer(step, this, request));
                }
            }
        }

        private void answer(Step step, Participant asker, PeerRequest request) {
            if (request.hasExtend()) {
                Confirmation answer = promises.extend(step, request.getExtend());
                seen.add(answer.getConfirmed() ? "confirmed" : "refused");
                deliver(asker, later -> session.hear(later, self.peer(), self.process(), answer));
            } else {
                Withdrawal answer = promises.withdraw(step, request.getWithdraw());
                seen.add(answer.getWaitMicros() == 0 ? "withdrawn" : "promised");
                deliver(asker, later -> asker.expiry.hear(later, self.peer(), answer));
            }
        }

        private void deliver(Participant to, Consumer<Step> message) {
            long delayNanos = delays[IDS * id + to.id];
            if (delayNanos >= 0) {
                agenda.after(1_000 + delayNanos, () -> to.step(message));
            }
        }
    }
}
