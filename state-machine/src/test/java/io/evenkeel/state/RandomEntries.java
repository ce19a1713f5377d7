package io.evenkeel.state;

import io.evenkeel.proto.internal.Abort;
import io.evenkeel.proto.internal.Annotate;
import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Cycle;
import io.evenkeel.proto.internal.Declare;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.Expire;
import io.evenkeel.proto.internal.Gap;
import io.evenkeel.proto.internal.Intend;
import io.evenkeel.proto.internal.JobOffer;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Offer;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Place;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.internal.RaiseTokens;
import io.evenkeel.proto.internal.Release;
import io.evenkeel.proto.internal.Renew;
import io.evenkeel.proto.internal.Revision;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.proto.internal.SetDrained;
import io.evenkeel.proto.internal.SetMembers;
import io.evenkeel.proto.internal.SetMode;
import io.evenkeel.proto.internal.SetSettings;
import io.evenkeel.state.job.Jobs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Entries that mostly fit the state, so that it goes somewhere, with malformed fields and late repeats among them. */
final class RandomEntries {
    private static final List<String> IDS = List.of("n1", "n2", "n3", "n4", "n5");
    private static final List<String> JOBS = List.of("a", "b", "c");
    private static final List<String> REASONS = List.of("", "operator", "resigned", "shutdown", "failover", "load");
    private static final List<String> ODD_TEXTS =
            List.of("", "\n\0", "n9", "x".repeat(5_000), "\uD83D\uDE00".repeat(150));
    private static final List<Long> ODD_WHOLES = List.of(Long.MIN_VALUE, -1L, 0L, 1L << 62, Long.MAX_VALUE);
    private static final List<Double> ODD_NUMBERS =
            List.of(Double.NaN, -0.0, -1.0, 1e300, Double.MIN_VALUE, Double.NEGATIVE_INFINITY);
    private static final List<Map<String, String>> SETTINGS = List.of(
            Map.of(),
            Map.of("policy.name", "steady", "policy.steady.price", "40", "policy.steady.memory-cycles", "5"),
            Map.of("policy.name", "steady", "policy.steady.cooldown-cycles", "1", "policy.steady.pay-off", "0"),
            Map.of("policy.name", "threshold", "policy.window", "3"),
            Map.of("policy.name", "score", "policy.score.cooldown", "2s", "policy.score.persist-cycles", "2"),
            Map.of("policy.trigger", "on-change", "policy.guard-period", "3s"),
            Map.of("policy.window", "1", "policy.warm-up-cycles", "1"),
            Map.of("policy.back-off", "0s", "policy.operator-hold", "3s"),
            Map.of("policy.capacity.warm-up", "0s", "policy.capacity.window", "4s"));

    private final Random random;
    private final double oddShare;
    private final double[] loads = new double[IDS.size()];
    private final List<Command> sent = new ArrayList<>();

    /** @param oddShare the share of fields that are malformed */
    RandomEntries(long seed, double oddShare) {
        this.random = new Random(seed);
        this.oddShare = oddShare;
    }

    Entry next(ClusterView view) {
        Entry.Builder entry = Entry.newBuilder().setWallMillis(whole(sent.size()));
        do {
            boolean repeat = !sent.isEmpty() && random.nextInt(20) == 0;
            Command command = repeat ? pick(sent) : command(view).build();
            sent.add(command);
            entry.addCommands(command);
        } while (random.nextInt(5) == 0);
        return entry.build();
    }

    private Command.Builder command(ClusterView view) {
        Command.Builder command = Command.newBuilder();
        if (view.members().isEmpty()) {
            return command.setSetMembers(members());
        }
        JobState job = random.nextInt(4) > 0
                ? view.defaultJob()
                : pick(List.copyOf(view.jobs().values()));
        SessionState session = view.session(job.getSession()).orElse(SessionState.getDefaultInstance());
        Revision.Builder revision = Revision.newBuilder()
                .setNumber(whole(view.revision().getNumber() + 1))
                .setRequest(sent.size());
        if (view.ranking().size() < 2 && random.nextBoolean()) {
            return random.nextBoolean() ? command.setDeclare(declaration(view)) : command.setOffer(offer(view));
        }
        if (!Jobs.isHeld(job) && random.nextInt(3) == 0) {
            return command.setPlace(Place.getDefaultInstance());
        }
        if (job.hasIntent() && job.getIntent().getToken() == 0 && random.nextBoolean()) {
            return command.setRenew(renewal(
                    view, view.session(job.getIntent().getTargetSession()).orElse(session)));
        }
        if (job.hasIntent() && random.nextInt(3) == 0) {
            return command.setRelease(release(job, session));
        }
        return switch (random.nextInt(100)) {
            case 0, 22 ->
                command.setExpire(
                        Expire.newBuilder().setSession(whole(session.getId())).setStamp(whole(session.getStamp())));
            case 1, 2 -> command.setRenew(renewal(view, session));
            case 3 ->
                command.setAnnotate(Annotate.newBuilder()
                        .setNode(session.getNode())
                        .setProcess(session.getProcess())
                        .setJob(text(job.getName()))
                        .setToken(whole(job.getToken()))
                        .setSerial(whole(job.getAnnotations() + 1))
                        .setMark(whole(sent.size()))
                        .setGap(Gap.newBuilder().setMicros(whole(1_500))));
            case 4 -> command.setRelease(release(job, session));
            case 5, 23, 24, 25 -> command.setOffer(offer(view));
            case 6 ->
                command.setIntend(Intend.newBuilder()
                        .setJob(text(job.getName()))
                        .setToken(whole(job.getToken()))
                        .setAfter(whole(job.getHandover()))
                        .setTarget(text(random.nextBoolean() ? pick(IDS) : ""))
                        .setReason(text(pick(REASONS)))
                        .setDetail(text("")));
            case 7, 8, 9, 10 ->
                command.setAbort(Abort.newBuilder()
                        .setJob(text(job.getName()))
                        .setNumber(whole(job.getHandover()))
                        .setDetail(text("")));
            case 26 -> command.setRaiseTokens(RaiseTokens.newBuilder().setFloor(whole(sent.size())));
            case 11 -> command.setSetMembers(members());
            case 12, 13, 14, 15, 16, 17 -> command.setDeclare(declaration(view));
            case 18 ->
                command.setSetMode(
                        SetMode.newBuilder().setAdvise(random.nextInt(3) == 0).setRevision(revision));
            case 19, 20 ->
                command.setSetSettings(
                        SetSettings.newBuilder().putAllSettings(settings()).setRevision(revision));
            case 21 -> command;
            case 27 ->
                command.setSetDrained(SetDrained.newBuilder()
                        .setNode(text(pick(IDS)))
                        .setDrained(random.nextInt(3) == 0)
                        .setRevision(revision));
            default -> command.setCycle(cycle(view));
        };
    }

    private Offer.Builder offer(ClusterView view) {
        ClusterView.Member member = pick(view.members());
        return Offer.newBuilder()
                .setNode(text(member.id()))
                .setProcess(member.process())
                .setSerial(whole(member.offerSerial() + 1))
                .addWithdrawn(text(pick(JOBS)))
                .addOffered(JobOffer.newBuilder()
                        .setJob(Jobs.DEFAULT)
                        .setUnavailable(text(random.nextInt(15) == 0 ? "resting" : "")))
                .addOffered(JobOffer.newBuilder().setJob(text(pick(JOBS))).setPriority(number(random.nextDouble())));
    }

    private Renew.Builder renewal(ClusterView view, SessionState session) {
        return Renew.newBuilder()
                .setNode(text(session.getNode()))
                .setProcess(session.getProcess())
                .setSession(whole(session.getId()))
                .setSerial(whole(session.getSerial() + 1))
                .setLeaseMillis(whole(2_000))
                .setGraceMillis(whole(0))
                .setHorizonMillis(whole(60_000))
                .setRoster(whole(view.roster().number()))
                .setHandoversSeen(whole(view.handovers()));
    }

    private Release.Builder release(JobState job, SessionState session) {
        return Release.newBuilder()
                .setNode(session.getNode())
                .setProcess(session.getProcess())
                .setJob(text(job.getName()))
                .setToken(whole(job.getToken()))
                .setReason(text(pick(REASONS)))
                .setDetail(text(""))
                .setUnavailable(text(""))
                .setPassedTo(
                        job.getIntent().getToken() == 0
                                ? ""
                                : text(job.getIntent().getTarget()));
    }

    private SetMembers.Builder members() {
        SetMembers.Builder members = SetMembers.newBuilder();
        for (String id : IDS) {
            if (random.nextInt(8) > 0) {
                members.addMembers(
                        Peer.newBuilder().setId(text(id)).setIncarnation(random.nextInt(8) > 0 ? "a" : text("b")));
            }
        }
        return members;
    }

    private Declare.Builder declaration(ClusterView view) {
        ClusterView.Member member = pick(view.members());
        return Declare.newBuilder()
                .setPeer(member.peer())
                .setPreviousProcess(member.process())
                .setProfile(Profile.newBuilder()
                        .setProcess(random.nextInt(10) == 0 ? 2 : 1)
                        .setLeaseMillis(whole(2_000))
                        .setMinToken(whole(0))
                        .setPriority(number(random.nextDouble()))
                        .setNeverLead(random.nextInt(15) == 0)
                        .setIneligible(text(random.nextInt(15) == 0 ? "sick" : ""))
                        .setReluctant(text(random.nextInt(15) == 0 ? "slow" : ""))
                        .setAppAddress(text(""))
                        .putAllSettings(random.nextBoolean() ? SETTINGS.get(1) : settings()));
    }

    private Cycle.Builder cycle(ClusterView view) {
        Cycle.Builder cycle =
                Cycle.newBuilder().setNumber(whole(view.cycle() + 1)).setElapsedMillis(whole(random.nextInt(2_000)));
        for (int i = 0; i < loads.length; i++) {
            if (random.nextInt(15) == 0) {
                loads[i] = random.nextInt(130) - 15;
            }
            Sample.Builder sample =
                    Sample.newBuilder().setNode(text(IDS.get(i))).setProblem(text(""));
            if (random.nextInt(30) == 0) {
                sample.setLeaderCost(number(30 * random.nextDouble())).setLeaderCostIsPartial(i % 2 == 0);
                sample.setStarvedMillis(1_000L * i);
            }
            if (random.nextInt(10) == 0) {
                sample.putJobCosts(text(pick(JOBS)), number(30 * random.nextDouble()));
            }
            if (loads[i] >= 0 && random.nextInt(10) > 0) {
                cycle.addSamples(sample.setLoad(number(Math.min(100, loads[i] + random.nextDouble()))));
            }
        }
        return cycle;
    }

    private Map<String, String> settings() {
        return isOdd() ? Map.of(text("policy.window"), pick(ODD_TEXTS)) : pick(SETTINGS);
    }

    private String text(String fitting) {
        return isOdd() ? pick(ODD_TEXTS) : fitting;
    }

    private long whole(long fitting) {
        return isOdd() ? pick(ODD_WHOLES) : fitting;
    }

    private double number(double fitting) {
        return isOdd() ? pick(ODD_NUMBERS) : fitting;
    }

    private boolean isOdd() {
        return random.nextDouble() < oddShare;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
