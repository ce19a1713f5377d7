package io.evenkeel.state;

import io.evenkeel.proto.internal.MemberState;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.state.policy.Reading;
import io.evenkeel.state.policy.Words;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One member, and whether it is in the running. */
final class Member {
    private final Reports reports;
    private final BackOff backOff;
    private Peer peer;
    private @Nullable Profile profile;
    private long warmth;
    private boolean wasDemoted;
    private long offerSerial;
    private long sampleSerial;
    private String defaultUnavailable;

    Member(MemberState saved) {
        peer = saved.getPeer();
        profile = saved.hasProfile() ? saved.getProfile() : null;
        reports = new Reports(saved.getReports());
        backOff = new BackOff(saved.getBackOff());
        warmth = saved.getWarmth();
        wasDemoted = saved.getWasDemoted();
        offerSerial = saved.getOfferSerial();
        sampleSerial = saved.getSampleSerial();
        defaultUnavailable = saved.getDefaultUnavailable();
    }

    String id() {
        return peer.getId();
    }

    Peer peer() {
        return peer;
    }

    Optional<Profile> declared() {
        return Optional.ofNullable(profile);
    }

    Profile profile() {
        return profile == null ? Profile.getDefaultInstance() : profile;
    }

    Reports reports() {
        return reports;
    }

    long backOffMillis(long nowMillis) {
        return backOff.remainingMillis(nowMillis);
    }

    void moveTo(Peer moved) {
        peer = moved;
    }

    long offerSerial() {
        return offerSerial;
    }

    ClusterView.Member view() {
        return new ClusterView.Member(peer, profile, offerSerial, sampleSerial);
    }

    /** A new process is given no job until it has said which of the last one's offers stand. */
    void declare(Profile declared) {
        if (declared.getProcess() != profile().getProcess()) {
            offerSerial = 0;
            sampleSerial = 0;
        }
        profile = declared;
        if (!declared.getIneligible().isEmpty() || !declared.getReluctant().isEmpty()) {
            demote();
        }
    }

    void offered(long serial) {
        offerSerial = serial;
    }

    void setDefaultUnavailable(String why) {
        defaultUnavailable = why;
        if (!why.isEmpty()) {
            demote();
        }
    }

    void backOff(String cause, long nowMillis, SamplingRules rules) {
        backOff.strike(cause, nowMillis, rules.backOffMillis());
        if (backOffMillis(nowMillis) > 0) {
            demote();
        }
    }

    void take(@Nullable Sample sample, long nowMillis, SamplingRules rules) {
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
    void warmUpAgain() {
        warmth = 0;
    }

    boolean takesJobs() {
        return offerSerial > 0
                && !profile().getNeverLead()
                && profile().getIneligible().isEmpty();
    }

    /** Whether it may lead the default job. */
    boolean mayLead() {
        return takesJobs() && defaultUnavailable.isEmpty();
    }

    /** Whether a verdict may name it. Every kind of demotion keeps the warmth at 0. */
    boolean isCandidate(long warmUp) {
        return mayLead() && warmth >= warmUp;
    }

    Optional<String> whyDemoted(long nowMillis, SamplingRules rules) {
        if (!ineligible().isEmpty()) {
            return Optional.of("not eligible: " + ineligible());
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
        return wasDemoted && warmth < rules.warmUp()
                ? Optional.of("warming up again: " + warmth + " of " + rules.warmUp() + " samples")
                : Optional.empty();
    }

    Reading reading(SamplingRules rules, long warmUp) {
        return new Reading(
                id(),
                reports.load(),
                reports.leaderCost(),
                reports.isCostPartial(),
                reports.starvedMillis(),
                profile().getPriority(),
                rules.isSilence(reports.missed()),
                reports.samples() >= warmUp,
                isCandidate(warmUp));
    }

    MemberState save() {
        MemberState.Builder saved = MemberState.newBuilder()
                .setPeer(peer)
                .setReports(reports.save())
                .setBackOff(backOff.save())
                .setWarmth(warmth)
                .setWasDemoted(wasDemoted)
                .setOfferSerial(offerSerial)
                .setSampleSerial(sampleSerial)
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
