package io.evenkeel.state;

import io.evenkeel.proto.internal.Cycle;
import io.evenkeel.proto.internal.Declare;
import io.evenkeel.proto.internal.Entry;
import io.evenkeel.proto.internal.HashedState;
import io.evenkeel.proto.internal.JobState;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.internal.Revision;
import io.evenkeel.proto.internal.SessionState;
import io.evenkeel.proto.internal.SetDrained;
import io.evenkeel.proto.internal.SetMode;
import io.evenkeel.proto.internal.SetSettings;
import io.evenkeel.proto.internal.StateSnapshot;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.state.job.History;
import io.evenkeel.state.job.JobPacking;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.job.Tokens;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.Refusal;
import io.evenkeel.state.members.AgreedSettings;
import io.evenkeel.state.members.FormerMembers;
import io.evenkeel.state.members.Member;
import io.evenkeel.state.members.Members;
import io.evenkeel.state.members.SamplingRules;
import io.evenkeel.state.placement.Balancer;
import io.evenkeel.state.placement.CostLearning;
import io.evenkeel.state.placement.Judge;
import io.evenkeel.state.placement.Ranking;
import io.evenkeel.state.policy.CapacityAdvisor;
import io.evenkeel.state.policy.Round;
import io.evenkeel.state.session.Sessions;
import io.evenkeel.state.version.ClusterVersion;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;

/** The replicated tables, and the commands that change members, settings and loads. */
final class Cluster {
    final Members members;
    final FormerMembers formerMembers;
    final Sessions sessions;
    final Jobs jobs;
    final Tokens tokens;
    final ClusterVersion version;
    final AgreedSettings settings;
    final History history;
    final Judge judge;
    final Balancer balancer;
    final CostLearning costs;

    private CapacityAdvisor capacity;
    private SamplingRules rules;
    private Revision revision;
    private long index;
    private long rounds;
    private long cycle;
    private long nowMillis;
    private long cycleWallMillis;
    private long cycleAgeMillis;

    Cluster(StateSnapshot snapshot) {
        HashedState saved = snapshot.getState();
        members = new Members(saved.getMembersList(), saved.getRoster());
        formerMembers = new FormerMembers(saved.getFormerMembersList());
        sessions = new Sessions(saved.getSessions());
        jobs = new Jobs(JobPacking.unpack(snapshot));
        tokens = new Tokens(saved.getTokens());
        version = new ClusterVersion(saved.getVersion());
        settings = new AgreedSettings(saved.getSettings(), members.all(), version.inForce());
        history = new History(saved.getHistory(), snapshot.getHistoryList());
        judge = new Judge(saved.getJudge(), settings.inForce());
        capacity = new CapacityAdvisor(settings.inForce(), saved.getCapacity());
        rules = SamplingRules.of(settings.inForce());
        revision = saved.getRevision();
        index = saved.getIndex();
        rounds = saved.getRounds();
        cycle = saved.getCycle();
        nowMillis = saved.getNowMillis();
        cycleWallMillis = saved.getCycleWallMillis();
        cycleAgeMillis = saved.getCycleAgeMillis();
        balancer = new Balancer(saved.getBalancer(), members, settings.inForce(), cycle, nowMillis);
        costs = new CostLearning(saved.getAlikeCost(), members, jobs, balancer);
    }

    long index() {
        return index;
    }

    long rounds() {
        return rounds;
    }

    long cycle() {
        return cycle;
    }

    /** Cluster time: the sum of the cycles' elapsed times. */
    long nowMillis() {
        return nowMillis;
    }

    long cycleWallMillis() {
        return cycleWallMillis;
    }

    long cycleAgeMillis() {
        return cycleAgeMillis;
    }

    Revision revision() {
        return revision;
    }

    SamplingRules rules() {
        return rules;
    }

    CapacityAdvisor capacity() {
        return capacity;
    }

    Ranking ranking() {
        return new Ranking(members, judge.policy(), rules.warmUp(), nowMillis);
    }

    long warmUp() {
        return judge.policy().warmUp(rules.warmUp(), cycle);
    }

    /** The member that holds the default job, or empty. */
    String leader() {
        return leaderOf(jobs.defaultJob());
    }

    String leaderOf(JobState job) {
        return sessions.find(job.getSession())
                .filter(session -> !session.getDropped())
                .map(SessionState::getNode)
                .orElse("");
    }

    long sessionOf(Member member) {
        return sessions.of(member, members.roster(), index);
    }

    long nextToken(Entry entry) {
        return tokens.next(members.minToken(), entry.getWallMillis());
    }

    void standBy(String id) throws Refusal {
        sessions.standBy(members.require(id), members.roster(), index);
    }

    HistoryRecord.Builder dated(HistoryRecord.Builder record, long wallMillis) {
        return record.setTimeMillis(wallMillis).setCycle(cycle);
    }

    void beginEntry(long entryIndex, boolean endsRound) {
        index = entryIndex;
        rounds += endsRound ? 1 : 0;
    }

    void takeCycle(Cycle next, long wallMillis) throws Refusal {
        if (next.getNumber() != cycle + 1) {
            throw Refusal.conflict("the next cycle is " + (cycle + 1));
        }
        long elapsedMillis = rules.elapsedMillis(next);
        cycle++;
        nowMillis += elapsedMillis;
        cycleAgeMillis = Math.max(0, Math.min(next.getAgeMillis(), Limits.MAX_LEASE_MILLIS));
        cycleWallMillis = wallMillis - cycleAgeMillis;
        members.take(next.getSamplesList(), nowMillis, rules);
        next.getSamplesList().forEach(jobs::takeCosts);
        Round round = Round.of(elapsedMillis, members.readings(rules, warmUp()), leader());
        judge.judge(round, nowMillis);
        capacity.observe(round, nowMillis);
        if (jobs.total().count() == 0) {
            balancer.rest();
        }
        costs.observe(
                balancer.observe(
                        cycle, nowMillis, rules, id -> jobs.plannedFor(id).count()),
                cycle);
    }

    /** Returns the ids that have left, joined or been replaced. */
    SortedSet<String> setMembers(List<Peer> peers) throws Refusal {
        List<Member> before = List.copyOf(members.all());
        SortedSet<String> changed = members.set(peers);
        formerMembers.membersChanged(before, members);
        for (String id : changed) {
            sessions.memberLeft(id);
            settings.forget(id);
            judge.policy().forget(id);
            judge.withdraw(id);
            balancer.forget(id);
            capacity.memberChanged(id);
        }
        version.membersChanged(members.all(), nowMillis);
        adoptMajority();
        return changed;
    }

    void declare(Declare declare) throws Refusal {
        version.checkFits(declare.getProfile());
        boolean tookJobs = members.find(declare.getPeer().getId())
                .filter(Member::takesJobs)
                .isPresent();
        Member member = members.declare(declare);
        if (!tookJobs || !member.takesJobs()) {
            balancer.missedOut(member.id());
        }
        version.membersChanged(members.all(), nowMillis);
        reconsider(member);
        settings.note(member);
        adoptMajority();
    }

    /** Takes back a verdict that names this member, if it is no longer in the running. */
    void reconsider(Member member) {
        if (!member.isCandidate(warmUp())) {
            judge.withdraw(member.id());
        }
    }

    void setMode(SetMode change) throws Refusal {
        if (isNew(change.getRevision())) {
            judge.setMode(change.getAdvise());
            revision = change.getRevision();
        }
    }

    void setSettings(SetSettings change) throws Refusal {
        if (isNew(change.getRevision())) {
            settings.change(change.getSettingsMap());
            revision = change.getRevision();
            configure();
        }
    }

    void setDrained(SetDrained change) throws Refusal {
        Member member = members.require(change.getNode());
        if (isNew(change.getRevision())) {
            if (member.isDrained()) {
                balancer.missedOut(member.id());
            }
            member.setDrained(change.getDrained());
            reconsider(member);
            revision = change.getRevision();
        }
    }

    void takeUpVersion(int next) {
        settings.readUnder(next, members.all());
        version.set(next);
        configure();
        adoptMajority();
    }

    void backOff(String id, String cause) {
        members.find(id).ifPresent(member -> member.backOff(cause, nowMillis, rules));
        judge.withdraw(id);
    }

    /** The node itself has failed, not just one of its jobs. */
    void backOffFromNamedJobs(String id) {
        members.find(id).ifPresent(member -> member.backOffFromNamedJobs(nowMillis, rules));
        balancer.missedOut(id);
    }

    Map<String, Integer> shares() {
        Map<String, Integer> shares = new TreeMap<>();
        members.all()
                .forEach(member ->
                        shares.put(member.id(), jobs.plannedFor(member.id()).count()));
        return shares;
    }

    HashedState.Builder save() {
        return HashedState.newBuilder()
                .setIndex(index)
                .setRounds(rounds)
                .setCycle(cycle)
                .setNowMillis(nowMillis)
                .setCycleWallMillis(cycleWallMillis)
                .setCycleAgeMillis(cycleAgeMillis)
                .addAllMembers(members.save())
                .addAllFormerMembers(formerMembers.save())
                .setRoster(members.roster().number())
                .setSessions(sessions.save())
                .setJobsHash(jobs.hash())
                .setTokens(tokens.save())
                .setSettings(settings.save())
                .setVersion(version.save())
                .setRevision(revision)
                .setHistory(history.save())
                .setJudge(judge.save())
                .setBalancer(balancer.save())
                .setAlikeCost(costs.save())
                .setCapacity(capacity.save());
    }

    /** False for a repeat of the last change, whose sender never heard that it was accepted. */
    private boolean isNew(Revision change) throws Refusal {
        boolean repeat = change.getNumber() > 0 && change.equals(revision);
        if (!repeat && change.getNumber() != revision.getNumber() + 1) {
            throw Refusal.conflict("another change came first");
        }
        return !repeat;
    }

    /** Adopting is a change like an operator's, which one that was sent before it must not undo. */
    private void adoptMajority() {
        if (settings.adoptMajority(members.all().size())) {
            revision = Revision.newBuilder().setNumber(revision.getNumber() + 1).build();
            configure();
        }
    }

    private void configure() {
        Class<?> before = judge.policy().getClass();
        judge.configure(settings.inForce());
        balancer.configure(settings.inForce());
        capacity = new CapacityAdvisor(settings.inForce(), capacity.save());
        rules = SamplingRules.of(settings.inForce());
        if (!before.isInstance(judge.policy())) {
            members.all().forEach(Member::warmUpAgain);
        }
    }
}
