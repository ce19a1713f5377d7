package io.evenkeel.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.proto.internal.Abort;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Cycle;
import io.evenkeel.proto.internal.Declare;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Grant;
import io.evenkeel.proto.internal.GrantState;
import io.evenkeel.proto.internal.Intend;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.Renew;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.proto.internal.SetMembers;
import io.evenkeel.proto.internal.SetMode;
import io.evenkeel.proto.internal.SetSettings;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.MemberStatus;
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
        accepted(log.apply(log.claim("n1")));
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
        index++;
        return state.apply(
                        index,
                        Entry.newBuilder()
                                .addCommands(command)
                                .setWallMillis(index)
                                .build())
                .get(0);
    }

    Outcome apply(Grant.Builder grant) {
        return apply(Command.newBuilder().setGrant(grant));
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
        return apply(
                Command.newBuilder().setSetSettings(SetSettings.newBuilder().putAllSettings(settings)));
    }

    Grant.Builder claim(String node) {
        return Grant.newBuilder()
                .setNode(node)
                .setProcess(PROCESS)
                .setSerial(1)
                .setStamp(grant().getStamp())
                .setLeaseMillis(2_000)
                .setMinToken(FIRST_TOKEN);
    }

    Renew.Builder renewal() {
        return Renew.newBuilder()
                .setToken(grant().getToken())
                .setProcess(PROCESS)
                .setSerial(grant().getSerial() + 1);
    }

    Release.Builder release(String reason) {
        return Release.newBuilder()
                .setToken(grant().getToken())
                .setProcess(PROCESS)
                .setReason(reason);
    }

    Intend.Builder intent(String target, String reason) {
        return Intend.newBuilder()
                .setToken(grant().getToken())
                .setNumber(view().handovers() + 1)
                .setTarget(target)
                .setReason(reason);
    }

    public void members(String... ids) {
        accepted(apply(List.of(ids).stream().map(Log::peer).toList()));
    }

    public void declare(String id, UnaryOperator<Profile.Builder> profile) {
        Profile.Builder declared = profile.apply(Profile.newBuilder().setPriority(0.5));
        accepted(apply(Command.newBuilder()
                .setDeclare(Declare.newBuilder().setPeer(peer(id)).setProfile(declared))));
    }

    public Log set(String key, String value) {
        accepted(apply(Map.of(key, value)));
        return this;
    }

    public void advise(boolean advise) {
        accepted(apply(Command.newBuilder().setSetMode(SetMode.newBuilder().setAdvise(advise))));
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
            if (view().intent() != null) {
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
        accepted(apply(claim(view().intent().getTarget()).setRelease(release(""))));
        return grant().getHolder();
    }

    public void abort() {
        accepted(apply(Command.newBuilder()
                .setAbort(Abort.newBuilder().setNumber(view().handovers()).setDetail("no answer"))));
    }

    public void failOver(String winner) {
        accepted(apply(claim(winner)));
    }

    public ClusterView view() {
        return state.view();
    }

    GrantState grant() {
        return view().grant();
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
