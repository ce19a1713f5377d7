package io.evenkeel.state.members;

import io.evenkeel.proto.internal.MemberState;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.policy.Reading;
import io.evenkeel.state.policy.Words;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One member, and whether it is in the running. */
public final class Member {
    private final Reports reports;
    private final BackOff backOff;
    private final BackOff namedBackOff;
    private Peer peer;
    private @Nullable Profile profile;
    private long warmth;
    private boolean wasDemoted;
    private long offerSerial;
    private long sampleSerial;
    private String defaultUnavailable;
    private boolean drained;

    Member(MemberState saved) {
        peer = saved.getPeer();
        profile = saved.hasProfile() ? saved.getProfile() : null;
        reports = new Reports(saved.getReports());
        backOff = new BackOff(saved.getBackOff());
        namedBackOff = new BackOff(saved.getNamedBackOff());
        warmth = saved.getWarmth();
        wasDemoted = saved.getWasDemoted();
        offerSerial = saved.getOfferSerial();
        sampleSerial = saved.getSampleSerial();
        defaultUnavailable = saved.getDefaultUnavailable();
        drained = saved.getDrained();
    }

    public String id() {
        return peer.getId();
    }

    public Peer peer() {
        return peer;
    }

    public Optional<Profile> declared() {
        return Optional.ofNullable(profile);
    }

    public Profile profile() {
        return profile == null ? Profile.getDefaultInstance() : profile;
    }

    public Reports reports() {
        return reports;
    }

    public long backOffMillis(long nowMillis) {
        return backOff.remainingMillis(nowMillis);
    }

    void moveTo(Peer moved) {
        peer = moved;
    }

    public long offerSerial() {
        return offerSerial;
    }

    public long sampleSerial() {
        return sampleSerial;
    }

    /** A new process is given no job until it has said which of the last one's offers stand. */
    public void declare(Profile declared) {
        if (declared.getProcess() != profile().getProcess()) {
            offerSerial = 0;
            sampleSerial = 0;
        }
        profile = declared;
        if (!declared.getIneligible().isEmpty() || !declared.getReluctant().isEmpty()) {
            demote();
        }
    }

    public void offered(long serial) {
        offerSerial = serial;
    }

    public void setDefaultUnavailable(String why) {
        defaultUnavailable = why;
        if (!why.isEmpty()) {
            demote();
        }
    }

    public boolean isDrained() {
        return drained;
    }

    public void setDrained(boolean drained) {
        this.drained = drained;
    }

    public void backOff(String cause, long nowMillis, SamplingRules rules) {
        backOff.strike(cause, nowMillis, rules.backOffMillis());
        if (backOffMillis(nowMillis) > 0) {
            demote();
        }
    }

    /** For a fault of the node itself, not of one job. Many hand-overs can fail of one fault, which counts once. */
    public void backOffFromNamedJobs(long nowMillis, SamplingRules rules) {
        if (!isBackedOffFromNamedJobs(nowMillis)) {
            namedBackOff.strike("", nowMillis, rules.backOffMillis());
        }
    }

    public boolean isBackedOffFromNamedJobs(long nowMillis) {
        return namedBackOff.remainingMillis(nowMillis) > 0;
    }

    public void take(@Nullable Sample sample, long nowMillis, SamplingRules rules) {
        reports.take(sample, nowMillis, rules);
        sampleSerial = sample == null ? sampleSerial : sample.getSerial();
        if (objects() || backOffMillis(nowMillis) > 0 || rules.isSilence(reports.missed())) {
            demote();
        } else if (reports.hasLoad()) {
            warmth++;
            wasDemoted &= warmth < rules.warmUp();
        }
    }

    /** For a new policy, which has no averages yet. */
    public void warmUpAgain() {
        warmth = 0;
    }

    /** Whether it has declared itself, and neither it nor an operator keeps it from leading. */
    public boolean isEligible() {
        return profile != null
                && !drained
                && !profile.getNeverLead()
                && profile.getIneligible().isEmpty();
    }

    public boolean takesJobs() {
        return offerSerial > 0 && isEligible();
    }

    /** Whether it may lead the default job. */
    public boolean mayLead() {
        return takesJobs() && defaultUnavailable.isEmpty();
    }

    /** Whether a verdict may name it. Every kind of demotion keeps the warmth at 0. */
    public boolean isCandidate(long warmUp) {
        return mayLead() && warmth >= warmUp;
    }

    public Optional<String> whyDemoted(long nowMillis, SamplingRules rules) {
        if (drained) {
            return Optional.of("drained by an operator");
        }
        // Leaving the default job to those that have work for it is no fault.
        boolean standsAside = profile().getStandsIn() && !defaultUnavailable.isEmpty();
        String ineligible = standsAside ? profile().getIneligible() : ineligible();
        if (!ineligible.isEmpty()) {
            return Optional.of("not eligible: " + ineligible);
        }
        if (rules.isSilence(reports.missed())) {
            return Optional.of("no load for " + Words.count(reports.missed(), "cycle") + ": " + reports.problem());
        }
        if (backOffMillis(nowMillis) > 0) {
            return Optional.of("backed off for " + Words.time(backOffMillis(nowMillis)) + ": " + backOff.cause());
        }
        if (!profile().getReluctant().isEmpty()) {
            return Optional.of(profile().getReluctant());
        }
        return wasDemoted && !standsAside && warmth < rules.warmUp()
                ? Optional.of("warming up again: " + warmth + " of " + rules.warmUp() + " samples")
                : Optional.empty();
    }

    Reading reading(SamplingRules rules, long warmUp) {
        return new Reading(
                id(),
                reports.load(),
                reports.lastLoad(),
                reports.leaderCost(),
                reports.isCostPartial(),
                reports.starvedMillis(),
                profile().getPriority(),
                rules.isSilence(reports.missed()),
                reports.samples() >= warmUp,
                isCandidate(warmUp));
    }

    public MemberState save() {
        MemberState.Builder saved = MemberState.newBuilder()
                .setPeer(peer)
                .setReports(reports.save())
                .setBackOff(backOff.save())
                .setNamedBackOff(namedBackOff.save())
                .setWarmth(warmth)
                .setWasDemoted(wasDemoted)
                .setOfferSerial(offerSerial)
                .setSampleSerial(sampleSerial)
                .setDrained(drained)
                .setDefaultUnavailable(defaultUnavailable);
        declared().ifPresent(saved::setProfile);
        return saved.build();
    }

    private String ineligible() {
        return profile().getIneligible().isEmpty()
                ? defaultUnavailable
                : profile().getIneligible();
    }

    private boolean objects() {
        return !ineligible().isEmpty() || !profile().getReluctant().isEmpty();
    }

    private void demote() {
        warmth = 0;
        wasDemoted = true;
    }
}
