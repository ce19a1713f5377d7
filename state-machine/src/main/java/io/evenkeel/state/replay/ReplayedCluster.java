package io.evenkeel.state.replay;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Cycle;
import io.evenkeel.proto.internal.Declare;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Intent;
import io.evenkeel.proto.internal.JobOffer;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Offer;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Place;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.Revision;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.proto.internal.SetMembers;
import io.evenkeel.proto.internal.SetSettings;
import io.evenkeel.state.ClusterState;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.policy.ReportRule;
import io.evenkeel.state.settings.Settings;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A state machine with a member for each column of a trace, and the commands that those members would send it. */
final class ReplayedCluster {
    /** A column's name may be any text, so inside the state machine it goes by its place. */
    private static final Pattern ID = Pattern.compile("column-1(\\d\\d)");

    private static final Profile EQUAL = Profile.newBuilder().setPriority(0.5).build();

    final ClusterState state = ClusterState.withoutDigest();
    private final List<String> columns;
    private final List<String> ids;
    private final List<ReportRule> rules;
    private final Settings settings;
    private final long guardMillis;
    private final long cycleMillis;
    private long index;
    private long cycles;

    /**
     * Every member offers all the jobs, which are granted in turn, from the first column on.
     *
     * @throws IllegalArgumentException with the cause, for too many columns or settings that contradict each other
     */
    ReplayedCluster(List<String> columns, List<String> jobs, Settings settings) {
        if (columns.isEmpty() || columns.size() > Limits.MAX_MEMBERS) {
            throw new IllegalArgumentException(
                    "a trace has 1 to " + Limits.MAX_MEMBERS + " node columns, not " + columns.size());
        }
        PolicySettings.check(settings);
        this.columns = List.copyOf(columns);
        ids = IntStream.range(0, columns.size())
                .mapToObj(i -> "column-" + (100 + i))
                .toList();
        rules = ids.stream().map(id -> new ReportRule()).toList();
        this.settings = settings;
        guardMillis = settings.get(PolicySettings.GUARD_PERIOD).toMillis();
        cycleMillis = settings.get(PolicySettings.CYCLE).toMillis();
        found(jobs.stream()
                .map(job -> JobOffer.newBuilder().setJob(job).build())
                .toList());
    }

    int columnOf(String id) {
        return ids.indexOf(id);
    }

    /**
     * Ends a cycle.
     *
     * @param loads NaN for a missing sample
     * @param costs adds the jobs' costs to a column's sample, if that is reported
     */
    void cycle(double[] loads, ObjIntConsumer<Sample.Builder> costs) {

        Cycle.Builder cycle = Cycle.newBuilder().setNumber(cycles + 1).setElapsedMillis(cycleMillis);
        for (int i = 0; i < loads.length; i++) {
            if (rules.get(i).reports(settings, loads[i], cycles * cycleMillis, guardMillis)) {
                Sample.Builder sample = Sample.newBuilder().setNode(ids.get(i));
                if (!Double.isNaN(loads[i])) {
                    costs.accept(sample.setLoad(Math.min(100, loads[i])), i);
                }
                cycle.addSamples(sample);
            }
        }
        cycles++;
        apply(Command.newBuilder().setCycle(cycle));
    }

    /** Releases a job whose hand-over has begun. {@link #place} then grants it. */
    Transfer release(long row, JobState job, String shownName) {
        Intent intent = job.getIntent();
        apply(Command.newBuilder()
                .setRelease(Release.newBuilder()
                        .setNode(job.getHolder())
                        .setJob(job.getName())
                        .setToken(job.getToken())
                        .setReason(intent.getReason())));
        return new Transfer(
                row,
                shownName,
                named(job.getHolder()),
                named(intent.getTarget()),
                intent.getReason(),
                named(intent.getExplanation()));
    }

    void place() {
        apply(Command.newBuilder().setPlace(Place.getDefaultInstance()));
    }

    private String named(String text) {
        return ID.matcher(text).replaceAll(id -> Matcher.quoteReplacement(columns.get(Integer.parseInt(id.group(1)))));
    }

    private void found(List<JobOffer> offers) {
        List<Peer> peers =
                ids.stream().map(id -> Peer.newBuilder().setId(id).build()).toList();
        apply(Command.newBuilder().setSetMembers(SetMembers.newBuilder().addAllMembers(peers)));
        apply(Command.newBuilder()
                .setSetSettings(SetSettings.newBuilder()
                        .putAllSettings(settings.given())
                        .setRevision(Revision.newBuilder().setNumber(1))));
        for (Peer peer : peers) {
            apply(Command.newBuilder()
                    .setDeclare(Declare.newBuilder().setPeer(peer).setProfile(EQUAL)));
            apply(Command.newBuilder()
                    .setOffer(Offer.newBuilder()
                            .setNode(peer.getId())
                            .setSerial(1)
                            .addAllOffered(offers)));
        }
        place();
    }

    private void apply(Command.Builder command) {
        Outcome outcome = state.apply(
                        ++index, Entry.newBuilder().addCommands(command).build())
                .get(0);
        if (outcome.getCode() != Outcome.Code.ACCEPTED) {
            throw new IllegalStateException("the state machine refused the replay: " + outcome.getMessage());
        }
    }
}
