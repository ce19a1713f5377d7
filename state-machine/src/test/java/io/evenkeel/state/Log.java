package io.evenkeel.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Abort;
import io.evenkeel.proto.internal.Annotate;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Cycle;
import io.evenkeel.proto.internal.Declare;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Expire;
import io.evenkeel.proto.internal.Intend;
import io.evenkeel.proto.internal.Intent;
import io.evenkeel.proto.internal.JobOffer;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Offer;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Place;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.Renew;
import io.evenkeel.proto.internal.Revision;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.proto.internal.SetMembers;
import io.evenkeel.proto.internal.SetMode;
import io.evenkeel.proto.internal.SetSettings;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.MemberStatus;
import io.evenkeel.state.job.Jobs;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A state machine, and the commands that nodes n1, n2 and so on would send it. Cycles are a second apart. */
public final class Log {
    public static final double MISSING = Double.NaN;

    static final long FIRST_TOKEN = 1_000;
    static final long PROCESS = 7;

    final ClusterState state = new ClusterState();
    private long index;

    /** Members that have declared themselves, and no leader. */
    static Log of(int nodes) {
        Log log = new Log();
        log.members(IntStream.rangeClosed(1, nodes).mapToObj(i -> "n" + i).toArray(String[]::new));
        IntStream.rangeClosed(1, nodes).forEach(i -> log.declare("n" + i, profile -> profile));
        return log;
    }

    /** Founded, with n1 leading. */
    public static Log led(int nodes) {
        Log log = of(nodes);
        log.place("n1");
        return log;
    }

    public static Log led(int nodes, String policy) {
        return led(nodes).set("policy.name", policy);
    }

    static void accepted(Outcome outcome) {
        assertThat(outcome.getCode()).as(outcome.getMessage()).isEqualTo(Outcome.Code.ACCEPTED);
    }

    static Peer peer(String id) {
        return Peer.newBuilder()
                .setId(id)
                .setIncarnation("first")
                .setAddress(id + ":7400")
                .build();
    }

    Outcome apply(Command.Builder command) {
        return apply(Entry.newBuilder().addCommands(command));
    }

    Outcome apply(Entry.Builder entry) {
        return state.apply(++index, entry.setWallMillis(FIRST_TOKEN).build()).get(0);
    }

    Outcome apply(Annotate.Builder note) {
        return apply(Command.newBuilder().setAnnotate(note));
    }

    Outcome apply(Renew.Builder renew) {
        return apply(Command.newBuilder().setRenew(renew));
    }

    Outcome apply(Release.Builder release) {
        return apply(Command.newBuilder().setRelease(release));
    }

    Outcome apply(Intend.Builder intend) {
        return apply(Command.newBuilder().setIntend(intend));
    }

    Outcome apply(List<Peer> peers) {
        return apply(Command.newBuilder().setSetMembers(SetMembers.newBuilder().addAllMembers(peers)));
    }

    Outcome apply(Map<String, String> settings) {
        return apply(Command.newBuilder()
                .setSetSettings(
                        SetSettings.newBuilder().putAllSettings(settings).setRevision(nextRevision())));
    }

    Revision.Builder nextRevision() {
        return Revision.newBuilder()
                .setNumber(view().revision().getNumber() + 1)
                .setRequest(index);
    }

    Renew.Builder renewal() {
        return Renew.newBuilder()
                .setNode(job().getHolder())
                .setProcess(PROCESS)
                .setSession(job().getSession())
                .setSerial(session().getSerial() + 1)
                .setLeaseMillis(2_000)
                .setHorizonMillis(60_000)
                .setRoster(view().roster().number());
    }

    Command.Builder expiry() {
        return Command.newBuilder()
                .setExpire(Expire.newBuilder()
                        .setSession(session().getId())
                        .setStamp(session().getStamp()));
    }

    Release.Builder release(String reason) {
        return Release.newBuilder()
                .setNode(job().getHolder())
                .setProcess(PROCESS)
                .setJob(Jobs.DEFAULT)
                .setToken(job().getToken())
                .setReason(reason);
    }

    Annotate.Builder annotation() {
        return Annotate.newBuilder()
                .setNode(job().getHolder())
                .setProcess(PROCESS)
                .setJob(Jobs.DEFAULT)
                .setToken(job().getToken())
                .setSerial(job().getAnnotations() + 1);
    }

    Intend.Builder intent(String target, String reason) {
        return Intend.newBuilder()
                .setJob(Jobs.DEFAULT)
                .setToken(job().getToken())
                .setAfter(job().getHandover())
                .setTarget(target)
                .setReason(reason);
    }

    /** The default job's hand-over; null if there is none. */
    public Intent intent() {
        return job().hasIntent() ? job().getIntent() : null;
    }

    Offer.Builder offer(String id) {
        ClusterView.Member member = view().member(id).orElseThrow();
        return Offer.newBuilder().setNode(id).setProcess(member.process()).setSerial(member.offerSerial() + 1);
    }

    void offer(String id, String... jobs) {
        Offer.Builder offer = offer(id);
        List.of(jobs).forEach(job -> offer.addOffered(JobOffer.newBuilder().setJob(job)));
        accepted(apply(Command.newBuilder().setOffer(offer)));
    }

    /** Grants the free jobs, with only those members in reach. */
    void place(String... reachable) {
        Entry.Builder entry =
                Entry.newBuilder().addCommands(Command.newBuilder().setPlace(Place.getDefaultInstance()));
        view().members().stream()
                .map(ClusterView.Member::id)
                .filter(id -> !List.of(reachable).contains(id))
                .forEach(entry::addUnreachable);
        accepted(apply(entry));
    }

    public void members(String... ids) {
        accepted(apply(List.of(ids).stream().map(Log::peer).toList()));
    }

    public void declare(String id, UnaryOperator<Profile.Builder> profile) {
        Profile.Builder declared =
                profile.apply(Profile.newBuilder().setPriority(0.5).setProcess(PROCESS));
        accepted(apply(Command.newBuilder()
                .setDeclare(Declare.newBuilder()
                        .setPeer(peer(id))
                        .setProfile(declared)
                        .setPreviousProcess(view().member(id).orElseThrow().process()))));
        offer(id, Jobs.DEFAULT);
    }

    public Log set(String key, String value) {
        accepted(apply(Map.of(key, value)));
        return this;
    }

    public void advise(boolean advise) {
        accepted(apply(Command.newBuilder()
                .setSetMode(SetMode.newBuilder().setAdvise(advise).setRevision(nextRevision()))));
    }

    public void cycle(Sample... samples) {
        accepted(apply(Command.newBuilder()
                .setCycle(Cycle.newBuilder()
                        .setNumber(view().cycle() + 1)
                        .setElapsedMillis(1_000)
                        .addAllSamples(List.of(samples)))));
    }

    /** So many cycles at these loads. No sample arrives for one that is {@link #MISSING}. */
    public void cycles(int count, double... loads) {
        Sample[] samples = IntStream.range(0, loads.length)
                .filter(i -> !Double.isNaN(loads[i]))
                .mapToObj(i -> sample("n" + (i + 1), loads[i]))
                .toArray(Sample[]::new);
        for (int i = 0; i < count; i++) {
            cycle(samples);
        }
    }

    /** How many cycles at these loads it takes for a hand-over to begin; -1 if none has in a thousand. */
    public int cyclesToMove(double... loads) {
        for (int count = 1; count <= 1_000; count++) {
            cycles(1, loads);
            if (intent() != null) {
                return count;
            }
        }
        return -1;
    }

    public static Sample sample(String id, double load) {
        return Sample.newBuilder().setNode(id).setLoad(load).build();
    }

    /** Carries out the hand-over under way, and returns the new leader. */
    public String handOver() {
        accepted(apply(release(intent().getReason())));
        place(intent().getTarget());
        return job().getHolder();
    }

    public void abort() {
        accepted(apply(Command.newBuilder()
                .setAbort(Abort.newBuilder()
                        .setJob(Jobs.DEFAULT)
                        .setNumber(view().handovers())
                        .setDetail("no answer"))));
    }

    public void failOver(String winner) {
        if (Jobs.isHeld(job())) {
            accepted(apply(expiry()));
        }
        place(winner);
    }

    public ClusterView view() {
        return state.view();
    }

    JobState job() {
        return view().defaultJob();
    }

    SessionState session() {
        return view().session(job().getSession()).orElseThrow();
    }

    public ClusterStatus status() {
        return view().status();
    }

    public MemberStatus member(String id) {
        return status().getMembersList().stream()
                .filter(member -> member.getId().equals(id))
                .findFirst()
                .orElseThrow();
    }

    public HistoryRecord lastRecord() {
        return view().history().get(view().history().size() - 1);
    }
}
