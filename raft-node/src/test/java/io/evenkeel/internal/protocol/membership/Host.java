package io.evenkeel.internal.protocol.membership;

import static io.evenkeel.internal.protocol.membership.Hosts.MILLI;
import static io.evenkeel.internal.protocol.membership.Hosts.SECOND;

import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Notice;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.state.version.Versions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** One process: the real membership machine, beside a {@link ModelRaft}. */
final class Host implements MembershipActions {
    private static final long CALL_TIMEOUT_NANOS = 1_500 * MILLI;

    /** What outlasts a process. */
    static final class Directory {
        NodeRecord record;
        ModelRaft.Log log = ModelRaft.Log.EMPTY;
        long term;

        /** The clusters whose logs this incarnation has thrown away. */
        final Set<String> forgotten = new HashSet<>();

        Directory(NodeRecord record) {
            this.record = record;
        }
    }

    final Directory directory;
    final MembershipConfig setup;
    final ModelRaft raft;
    final long startedNanos;
    final List<String> logged = new ArrayList<>();
    String stopped = "";
    long token = 1;
    boolean holdsSession;
    boolean departing;

    /** What it tells those who call it. */
    int version = Versions.CURRENT;

    /** Since when it has thought itself a member. */
    long memberNanos;

    private final Hosts hosts;
    private final Membership membership;
    private Notice notice = Notice.getDefaultInstance();
    private long wakes;

    Host(Hosts hosts, Directory directory, MembershipConfig setup) {
        this.hosts = hosts;
        this.directory = directory;
        this.setup = setup;
        this.startedNanos = hosts.now;
        this.memberNanos = hosts.now;
        if (record().isStartingOver()) {
            directory.record = NodeRecord.empty(hosts.incarnate(record().peer()), List.of());
            directory.forgotten.clear();
        }
        this.raft = new ModelRaft(hosts, this);
        this.membership = new Membership(record(), setup, this, hosts.now);
        hosts.add(this);
        note("starts as " + record().peer().getIncarnation() + " in '" + cluster() + "', listing " + setup.listing());
        if (!cluster().isEmpty() && !record().isDefeated()) {
            raft.open();
        }
        tell(0, machine -> {});
    }

    NodeRecord record() {
        return directory.record;
    }

    String id() {
        return record().peer().getId();
    }

    String address() {
        return record().peer().getAddress();
    }

    String cluster() {
        return record().cluster();
    }

    String waiting() {
        return membership.waiting().orElse("");
    }

    Notice leaderNotice() {
        return membership.leaderNotice();
    }

    boolean isRunning() {
        return hosts.at(address()).filter(this::equals).isPresent();
    }

    boolean isMember() {
        return membership.isMember() && !record().isDefeated();
    }

    boolean isWell() {
        return isRunning() && isMember() && raft.isInTouch();
    }

    void kill() {
        if (isRunning()) {
            note("ends");
            hosts.remove(this);
        }
    }

    /** Begins a clean stop. */
    void depart(boolean leave) {
        note(leave ? "leaves" : "stops");
        departing = true;
        tell(0, machine -> machine.depart(leave, hosts.now));
    }

    /** Returns when it has gone. */
    void stopCleanly(boolean leave) {
        depart(leave);
        hosts.await(() -> !isRunning(), 5);
    }

    Host restart() {
        return new Host(hosts, directory, setup);
    }

    Host wipeAndRestart() {
        return hosts.start(record().peer(), setup);
    }

    Host recover() {
        Directory recovered = new Directory(record().recovered(raft.members(), wallMillis()));
        return new Host(hosts, recovered, setup);
    }

    void note(String what) {
        hosts.note(id() + " " + what);
    }

    /** Has the machine told something after that time, if this process still runs. */
    void tell(long afterNanos, Consumer<Membership> event) {
        hosts.after(afterNanos, () -> {
            if (isRunning()) {
                event.accept(membership);
                wake(0);
            }
        });
    }

    /** Events that come together share a step, as they do on the real thread. */
    private void wake(long afterNanos) {
        long wake = ++wakes;
        hosts.after(afterNanos, () -> {
            if (wake == wakes && isRunning()) {
                long next = membership.step(hosts.now, wallMillis(), observe());
                if (!isMember()) {
                    memberNanos = hosts.now;
                }
                wake(Math.max(MILLI, next - hosts.now));
            }
        });
    }

    private long wallMillis() {
        return 1 + hosts.now / MILLI;
    }

    private Observation observe() {
        Set<String> holders = new HashSet<>();
        hosts.running().stream().filter(host -> host.holdsSession).forEach(host -> holders.add(host.id()));
        return raft.observe(new Observation.Replicated(token, Versions.CURRENT, raft.removed(), holders));
    }

    @Override
    public void save(NodeRecord next) {
        hosts.saves++;
        directory.record = next;
    }

    @Override
    public void enter(NodeRecord entered) {
        note("enters " + entered.cluster());
        hosts.checks.entering(this, entered);
        directory.record = entered;
        raft.open();
    }

    @Override
    public void startOver(NodeRecord empty) {
        hosts.checks.startingOver(this);
        directory.forgotten.add(cluster());
        directory.record = empty;
        raft.discard();
    }

    @Override
    public void post(Notice next) {
        notice = next;
    }

    /** A call that is cut either way ends with a timeout, though its greeting may have arrived. */
    @Override
    public void greet(Peer address, HelloReply hello) {
        hosts.called.add(address.getAddress());
        hosts.hellos++;
        hosts.after(hosts.delay(), () -> {
            Host callee = hosts.at(address.getAddress()).orElse(null);
            if (!hosts.carries(address(), address.getAddress())) {
                tell(CALL_TIMEOUT_NANOS, machine -> machine.unanswered(address, "no answer"));
            } else if (callee == null) {
                tell(hosts.delay(), machine -> machine.unanswered(address, "no answer"));
            } else {
                HelloReply reply = callee.answer(hello);
                tell(hosts.delay(), machine -> machine.answered(address, reply));
            }
        });
    }

    private HelloReply answer(HelloReply hello) {
        HelloReply reply = Hellos.answer(hello, record(), setup, observe(), notice).toBuilder()
                .setClusterVersion(version)
                .build();
        hosts.bytes += hello.getSerializedSize() + reply.getSerializedSize();
        hosts.seatsCarried += hello.getSeatsCount() + reply.getSeatsCount();
        tell(0, machine -> machine.greetedBy(hello));
        return reply;
    }

    @Override
    public void lookUp() {
        tell(hosts.delay(), machine -> machine.resolved(hosts.resolve(address())));
    }

    @Override
    public void reconfigure(List<Peer> expected, List<Peer> wanted) {
        note("changes the members to " + WaitReasons.names(wanted));
        hosts.checks.reconfiguring(this, expected, wanted);
        raft.reconfigure(expected, wanted, done -> tell(0, machine -> machine.reconfigured(done, hosts.now)));
    }

    @Override
    public void transferRaftLeadership(Peer target) {
        hosts.after(hosts.delay() + SECOND / 20, () -> raft.transferTo(target));
    }

    @Override
    public void standFirst() {
        raft.standSoon();
    }

    @Override
    public void raiseTokens(long floor) {
        token = floor + 1;
    }

    @Override
    public void log(String news) {
        note(news);
        logged.add(news);
    }

    @Override
    public void warn(String news) {
        log(news);
    }

    @Override
    public void departed() {
        kill();
    }

    @Override
    public void stop(String why) {
        note("fails: " + why);
        stopped = why;
        hosts.checks.failing(this);
        kill();
    }
}
