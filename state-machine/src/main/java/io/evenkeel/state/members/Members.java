package io.evenkeel.state.members;

import io.evenkeel.proto.internal.Declare;
import io.evenkeel.proto.internal.MemberState;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.internal.Sample;
import io.evenkeel.proto.internal.Witness;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.Refusal;
import io.evenkeel.state.policy.Reading;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** The membership, in id order. */
public final class Members {
    private static final int MAX_DECLARED_CHARACTERS = 4_096;

    private final SortedMap<String, Member> byId = new TreeMap<>();

    private Roster roster;

    public Members(List<MemberState> saved, long rosterNumber) {
        saved.forEach(member -> byId.put(member.getPeer().getId(), new Member(member)));
        roster = new Roster(rosterNumber, witnesses());
    }

    public Roster roster() {
        return roster;
    }

    /** The highest floor for tokens that any member asks for. */
    public long minToken() {
        return all().stream()
                .mapToLong(member -> member.profile().getMinToken())
                .max()
                .orElse(0);
    }

    public List<Reading> readings(SamplingRules rules, long warmUp) {
        List<Reading> readings = new ArrayList<>(byId.size());
        all().forEach(member -> readings.add(member.reading(rules, warmUp)));
        return readings;
    }

    public Collection<Member> all() {
        return byId.values();
    }

    public Optional<Member> find(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    public Member require(String id) throws Refusal {
        Member member = byId.get(id);
        if (member == null) {
            throw Refusal.unknownMember(
                    "'" + Limits.clip(id) + "' is not a member; the members are " + String.join(", ", byId.keySet()));
        }
        return member;
    }

    /** Takes a new membership, and returns the ids that have left, joined or been replaced. */
    public SortedSet<String> set(List<Peer> peers) throws Refusal {
        SortedMap<String, Peer> wanted = checked(peers);
        SortedSet<String> changed = new TreeSet<>(byId.keySet());
        changed.removeAll(wanted.keySet());
        byId.keySet().removeAll(changed);
        wanted.forEach((id, peer) -> {
            Member known = byId.get(id);
            if (known != null && known.peer().getIncarnation().equals(peer.getIncarnation())) {
                known.moveTo(peer);
            } else {
                // Replacing a disk may be the very maintenance that it was drained for.
                boolean drained = known != null && known.isDrained();
                byId.put(
                        id,
                        new Member(MemberState.newBuilder()
                                .setPeer(peer)
                                .setDrained(drained)
                                .build()));
                changed.add(id);
            }
        });
        updateRoster();
        return changed;
    }

    public Member declare(Declare declare) throws Refusal {
        Member member = require(declare.getPeer().getId());
        if (!member.peer().getIncarnation().equals(declare.getPeer().getIncarnation())) {
            throw Refusal.conflict(member.id() + " is a member with another data directory");
        }

        long known = member.profile().getProcess();
        if (known != declare.getProfile().getProcess() && known != declare.getPreviousProcess()) {
            throw Refusal.conflict("another process of " + member.id() + " has declared itself since");
        }
        Peer peer = checked(declare.getPeer());
        member.declare(checked(declare.getProfile()));
        member.moveTo(peer);
        updateRoster();
        return member;
    }

    /** Gives each member its sample. Those of strangers are dropped, and of two from one member the later counts. */
    public void take(List<Sample> samples, long nowMillis, SamplingRules rules) {
        Map<String, Sample> byNode = new LinkedHashMap<>(2 * Limits.MAX_MEMBERS);
        samples.forEach(sample -> byNode.put(sample.getNode(), sample));
        byId.forEach((id, member) -> member.take(byNode.get(id), nowMillis, rules));
    }

    public List<MemberState> save() {
        List<MemberState> saved = new ArrayList<>();
        all().forEach(member -> saved.add(member.save()));
        return saved;
    }

    private void updateRoster() {
        List<Witness> witnesses = witnesses();
        if (!witnesses.equals(roster.witnesses())) {
            roster = new Roster(roster.number() + 1, witnesses);
        }
    }

    /** One that has yet to declare itself is listed too: it cannot confirm, but may be needed to withdraw. */
    private List<Witness> witnesses() {
        return all().stream()
                .map(member -> Witness.newBuilder()
                        .setPeer(member.peer())
                        .setProcess(member.profile().getProcess())
                        .build())
                .toList();
    }

    private static SortedMap<String, Peer> checked(List<Peer> peers) throws Refusal {
        if (peers.isEmpty() || peers.size() > Limits.MAX_MEMBERS) {
            throw Refusal.invalid("a cluster has 1 to " + Limits.MAX_MEMBERS + " members, not " + peers.size());
        }
        SortedMap<String, Peer> byId = new TreeMap<>();
        for (Peer peer : peers) {
            if (byId.put(peer.getId(), checked(peer)) != null) {
                throw Refusal.invalid(peer.getId() + " is listed twice");
            }
        }
        return byId;
    }

    private static Peer checked(Peer peer) throws Refusal {
        if (!Limits.isValidId(peer.getId())) {
            throw Refusal.invalid("'" + Limits.clip(peer.getId()) + "' is not a valid id");
        }
        if (!Limits.isValidAddress(peer.getAddress()) || peer.getIncarnation().length() > Limits.MAX_ID_LENGTH) {
            throw Refusal.invalid("the address or incarnation of " + peer.getId() + " is malformed");
        }
        return peer;
    }

    // A well-formed profile is kept exactly as it came, since a node declares again until its replica shows it.
    private static Profile checked(Profile profile) throws Refusal {
        long characters = profile.getSettingsMap().entrySet().stream()
                .mapToLong(
                        entry -> 1L + entry.getKey().length() + entry.getValue().length())
                .sum();
        if (characters > MAX_DECLARED_CHARACTERS) {
            throw Refusal.invalid("declared settings have at most " + MAX_DECLARED_CHARACTERS + " characters");
        }
        if (!Limits.isValidAddress(profile.getAppAddress())) {
            throw Refusal.invalid("the application's address is malformed");
        }
        if (profile.getMinToken() > Limits.MAX_MIN_TOKEN) {
            throw Refusal.invalid("the token would leave no room for larger ones");
        }
        if (profile.getLeaseMillis() < 0 || profile.getLeaseMillis() > Limits.MAX_LEASE_MILLIS) {
            throw Refusal.invalid("a lease is at most 24h");
        }
        return profile.toBuilder()
                .setPriority(Limits.priority(profile.getPriority()))
                .setIneligible(Limits.clip(profile.getIneligible()))
                .setReluctant(Limits.clip(profile.getReluctant()))
                .build();
    }
}
