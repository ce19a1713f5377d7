package io.evenkeel.internal.protocol.membership;

import io.evenkeel.internal.protocol.Peers;
import io.evenkeel.internal.protocol.membership.MemberChanges.Decision;
import io.evenkeel.proto.internal.Applicant;
import io.evenkeel.proto.internal.HelloReply;
import io.evenkeel.proto.internal.Notice;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Wish;
import io.evenkeel.state.log.Limits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The Raft leader's part: it hears who wants in or out, and makes one change of members at a time. */
final class Reconfiguration {
    /** An applicant calls on every beat, and may be starting its Raft server on a busy machine. */
    private static final long APPLICATION_NANOS = 20 * Membership.BEAT_NANOS;

    /** Most are admitted sooner than this, and then the other members need never hear of them. */
    private static final long NEWSWORTHY_NANOS = 8 * Membership.BEAT_NANOS;

    private static final class Application {
        private final long firstNanos;
        private long lastNanos;
        private Applicant verdict;

        Application(Peer peer, long now) {
            this.firstNanos = now;
            this.verdict = Applicant.newBuilder().setPeer(peer).build();
        }

        Peer peer() {
            return verdict.getPeer();
        }
    }

    private final MembershipConfig config;
    private final HelloCalls calls;
    private final FailureDetector failureDetector;
    private final MembershipActions actions;

    /** In the order of their coming. */
    private final Map<String, Application> applications = new LinkedHashMap<>();

    /** Those whom the change under way adds or drops; empty if there is none. */
    private List<Peer> affected = List.of();

    private List<String> announced = List.of();
    private long pausedUntilNanos;

    Reconfiguration(
            MembershipConfig config,
            HelloCalls calls,
            FailureDetector failureDetector,
            MembershipActions actions,
            long now) {
        this.config = config;
        this.calls = calls;
        this.failureDetector = failureDetector;
        this.actions = actions;
        this.pausedUntilNanos = now;
    }

    /** From an empty node, or from one of this cluster that is no member. */
    void applied(HelloReply hello, long now) {
        Peer peer = hello.getPeer();
        String key = Hellos.name(peer) + "@" + peer.getAddress();
        if (applications.size() < Limits.MAX_MEMBERS || applications.containsKey(key)) {
            applications.computeIfAbsent(key, first -> new Application(peer, now)).lastNanos = now;
            if (!calls.answerFrom(peer).map(HelloReply::getCluster).equals(Optional.of(hello.getCluster()))) {
                calls.every(0, peer, now);
            }
        }
    }

    /** A joiner that failed goes to the back of the queue, so that it holds nobody up. */
    void ended(boolean done, long now) {
        affected.forEach(calls::now);
        applications.values().removeIf(application -> Peers.includes(affected, application.peer()));
        affected = List.of();
        pausedUntilNanos = done ? now : now + Membership.BEAT_NANOS;
    }

    void notLeading() {
        applications.clear();
        announced = List.of();
        failureDetector.notLeading();
    }

    /** Returns what the others are to be told. */
    Notice step(NodeRecord record, Observation seen, Wish ownWish, long now) {
        List<Voter> voters = failureDetector.take(seen, record.peer(), ownWish, now);
        List<Peer> members = voters.stream().map(Voter::peer).toList();
        List<Peer> wanted = MemberChanges.dropping(voters, config.floor(record.origin()));
        applications.values().removeIf(application -> now - application.lastNanos > APPLICATION_NANOS);
        for (Application application : List.copyOf(applications.values())) {
            Optional<List<Peer>> admitting = consider(application, record, seen, voters, now);
            if (admitting.isPresent() && wanted.equals(members)) {
                wanted = admitting.get();
            }
        }
        boolean isWanted = failureDetector.isQuorate() && !wanted.equals(members);
        if (isWanted && affected.isEmpty() && !seen.raft().members().isEmpty() && now - pausedUntilNanos >= 0) {
            change(record.peer(), voters, wanted, seen, now);
        }
        Notice notice = Notice.newBuilder()
                .setLeading(true)
                .addAllAbsentees(failureDetector.absentees(voters, now))
                .addAllApplicants(applications.values().stream()
                        .map(application -> application.verdict)
                        .toList())
                .setChanging(isWanted || !affected.isEmpty())
                .build();
        announceIfNew(notice, seen, now);
        return notice;
    }

    /** The members with that applicant, if it is ready and may join. */
    private Optional<List<Peer>> consider(
            Application application, NodeRecord record, Observation seen, List<Voter> voters, long now) {
        Peer peer = application.peer();
        if (Peers.includes(affected, peer)) {
            return Optional.empty();
        }
        boolean isCalled = calls.hasNewsSince(application.firstNanos, peer);
        calls.every(isCalled ? 4 * Membership.BEAT_NANOS : 0, peer, now);
        if (!isCalled) {
            return Optional.empty();
        }
        // It is called first, since Raft would only time out on a joiner that it cannot reach.
        HelloReply answer = calls.answerFrom(peer)
                .filter(there -> Peers.same(there.getPeer(), peer))
                .orElse(null);
        Decision decision;
        if (answer == null) {
            decision = Decision.refused("%s cannot reach %s (%s)"
                    .formatted(
                            record.peer().getId(),
                            Hellos.where(peer),
                            calls.failureAt(peer).orElse("another node answers there")));
        } else if (Peers.includes(seen.state().removed(), peer)) {
            decision = Decision.refused("an operator has removed it");
        } else {
            decision = MemberChanges.admitting(peer, answer.getAdmitted(), voters, record.peer());
        }
        tell(application, decision.objection(), answer == null);
        boolean isReady = answer != null && answer.getCluster().equals(record.cluster());
        if (isReady && Peers.includes(seen.raft().members(), peer)) {
            applications.values().remove(application);
        }
        return Optional.of(decision.members())
                .filter(members -> isReady && decision.objection().isEmpty());
    }

    private void tell(Application application, String objection, boolean isUnreachable) {
        Applicant verdict = application.verdict.toBuilder()
                .setInvited(objection.isEmpty())
                .setObjection(Limits.clip(objection))
                .build();
        if (!verdict.equals(application.verdict)) {
            application.verdict = verdict;
            calls.now(application.peer());
            if (isUnreachable) {
                actions.warn(objection + ", so it cannot join");
            }
        }
    }

    /** A Raft leader that is itself to go passes that role on, and leaves the change to the next. */
    private void change(Peer self, List<Voter> voters, List<Peer> wanted, Observation seen, long now) {
        if (!Peers.includes(wanted, self)) {
            pausedUntilNanos = now + config.leaseNanos() / 2;
            voters.stream()
                    .filter(voter -> voter.isUp() && wanted.contains(voter.peer()))
                    .findFirst()
                    .ifPresent(voter -> actions.transferRaftLeadership(voter.peer()));
            return;
        }
        List<Peer> members = seen.raft().members();
        affected = Stream.concat(wanted.stream(), members.stream())
                .filter(peer -> wanted.contains(peer) != members.contains(peer))
                .toList();
        voters.stream()
                .filter(voter -> !wanted.contains(voter.peer()) && !voter.removed())
                .forEach(voter -> actions.log("drops " + Hellos.where(voter.peer())
                        + (voter.live() || voter.isLeaving() ? ", which is going" : ", which is silent")));
        actions.reconfigure(members, wanted);
    }

    private void announceIfNew(Notice notice, Observation seen, long now) {
        List<String> news = new ArrayList<>();
        notice.getAbsenteesList()
                .forEach(absentee -> news.add(absentee.getPeer().getId() + " " + absentee.getLeaving()));
        applications.values().stream()
                .filter(application -> now - application.firstNanos >= NEWSWORTHY_NANOS)
                .forEach(
                        application -> news.add(application.peer().getId() + " " + application.verdict.getObjection()));
        if (!news.equals(announced)) {
            announced = news;
            seen.members().forEach(calls::now);
        }
    }
}
