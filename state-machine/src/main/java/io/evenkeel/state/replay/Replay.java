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
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.policy.ReportRule;
import io.evenkeel.state.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Feeds a trace to the state machine, one row to a cycle, and carries out each hand-over at once. The first column
 * leads first, and ties go to the earlier column. Memory does not grow with the rows.
 */
public final class Replay {
    /** A column's name may be any text, so inside the state machine it goes by its place. */
    private static final Pattern ID = Pattern.compile("column-1(\\d\\d)");

    private static final Profile EQUAL = Profile.newBuilder().setPriority(0.5).build();
    private static final JobOffer OFFER =
            JobOffer.newBuilder().setJob(Jobs.DEFAULT).build();

    private final ClusterState state = ClusterState.withoutDigest();
    private final List<String> columns;
    private final List<String> ids;
    private final List<ReportRule> rules;
    private final Settings settings;
    private final long guardMillis;
    private final long cycleMillis;
    private final Scoreboard scoreboard;
    private long index;

    private int leader;

    /**
     * @param settings from {@link PolicySettings#defaults}
     * @throws IllegalArgumentException with the cause, for too many columns or settings that contradict each other
     */
    public Replay(List<String> columns, Settings settings) {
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
        scoreboard = new Scoreboard(columns.size());
        found();
    }

    /**
     * Replays one row, and returns the transfer decided on it, if any.
     *
     * @param loads each column's own load, 0 to 100, or NaN for a missing sample; not kept
     * @param leaderCost added to the leader's load, without the policy being told
     */
    public Optional<Transfer> row(double[] loads, double leaderCost) {
        if (loads.length != ids.size()) {
            throw new IllegalArgumentException("a row has " + ids.size() + " loads, not " + loads.length);
        }
        long row = scoreboard.rows();
        scoreboard.add(loads, leaderCost, leader);
        Cycle.Builder cycle = Cycle.newBuilder().setNumber(row + 1).setElapsedMillis(cycleMillis);
        for (int i = 0; i < loads.length; i++) {
            double load = i == leader ? Math.min(100, loads[i] + leaderCost) : loads[i];
            if (rules.get(i).reports(settings, load, row * cycleMillis, guardMillis)) {
                Sample.Builder sample = Sample.newBuilder().setNode(ids.get(i));
                cycle.addSamples(Double.isNaN(load) ? sample : sample.setLoad(load));
            }
        }
        apply(Command.newBuilder().setCycle(cycle));
        JobState job = state.defaultJob();
        return job.hasIntent() ? Optional.of(handOver(row, job)) : Optional.empty();
    }

    /** The column that leads on the next row. */
    public int leader() {
        return leader;
    }

    public Result result() {
        return scoreboard.result();
    }

    private void found() {
        List<Peer> peers =
                ids.stream().map(id -> Peer.newBuilder().setId(id).build()).toList();
        apply(Command.newBuilder().setSetMembers(SetMembers.newBuilder().addAllMembers(peers)));
        for (Peer peer : peers) {
            apply(Command.newBuilder()
                    .setDeclare(Declare.newBuilder().setPeer(peer).setProfile(EQUAL)));
            apply(Command.newBuilder()
                    .setOffer(Offer.newBuilder()
                            .setNode(peer.getId())
                            .setSerial(1)
                            .addOffered(OFFER)));
        }
        apply(Command.newBuilder()
                .setSetSettings(SetSettings.newBuilder()
                        .putAllSettings(settings.given())
                        .setRevision(Revision.newBuilder().setNumber(1))));
        apply(Command.newBuilder().setPlace(Place.getDefaultInstance()));
    }

    private Transfer handOver(long row, JobState job) {
        Intent intent = job.getIntent();
        String explanation = ID.matcher(intent.getExplanation())
                .replaceAll(id -> Matcher.quoteReplacement(columns.get(Integer.parseInt(id.group(1)))));
        String from = columns.get(leader);
        apply(Command.newBuilder()
                .setRelease(Release.newBuilder()
                        .setNode(job.getHolder())
                        .setJob(Jobs.DEFAULT)
                        .setToken(job.getToken())
                        .setReason(intent.getReason())));
        apply(Command.newBuilder().setPlace(Place.getDefaultInstance()));
        leader = ids.indexOf(intent.getTarget());
        scoreboard.addTransfer();
        return new Transfer(row, from, columns.get(leader), intent.getReason(), explanation);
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
