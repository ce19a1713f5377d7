package io.evenkeel.state;

import io.evenkeel.proto.internal.Cycle;
import io.evenkeel.proto.internal.Declare;
import io.evenkeel.proto.internal.HashedState;
import io.evenkeel.proto.internal.Peer;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.state.policy.CapacityAdvisor;
import io.evenkeel.state.policy.Reading;
import io.evenkeel.state.policy.Round;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The parts of the replicated state, and the commands that change members, settings and loads. */
final class Cluster {
    final Grants grants;
    final Members members;
    final AgreedSettings settings;
    final Handovers handovers;
    final History history;
    final Judge judge;

    private CapacityAdvisor capacity;
    private SamplingRules rules;
    private long cycle;
    private long nowMillis;
    private long cycleWallMillis;

    Cluster(HashedState saved, List<HistoryRecord> records) {
        grants = new Grants(saved.getGrant(), saved.getHolderDropped());
        members = new Members(saved.getMembersList());
        settings = new AgreedSettings(saved.getSettings(), members.all());
        handovers = new Handovers(saved.getHandovers());
        history = new History(saved.getHistory(), records);
        judge = new Judge(saved.getJudge(), settings.inForce());
        capacity = new CapacityAdvisor(settings.inForce(), saved.getCapacity());
        rules = SamplingRules.of(settings.inForce());
        cycle = saved.getCycle();
        nowMillis = saved.getNowMillis();
        cycleWallMillis = saved.getCycleWallMillis();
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

    SamplingRules rules() {
        return rules;
    }

    CapacityAdvisor capacity() {
        return capacity;
    }

    long warmUp() {
        return judge.policy().warmUp(rules.warmUp(), cycle);
    }

    void takeCycle(Cycle next, long wallMillis) throws Refusal {
        if (next.getNumber() != cycle + 1) {
            throw Refusal.conflict("the next cycle is " + (cycle + 1));
        }
        long elapsedMillis = Math.max(0, Math.min(next.getElapsedMillis(), rules.maxElapsedMillis()));
        cycle++;
        nowMillis += elapsedMillis;
        cycleWallMillis = wallMillis;
        members.take(next.getSamplesList(), nowMillis, rules);
        List<Reading> readings = new ArrayList<>(members.all().size());
        members.all().forEach(member -> readings.add(member.reading(rules, warmUp())));
        Round round = Round.of(elapsedMillis, readings, grants.leader());
        judge.judge(round, nowMillis);
        capacity.observe(round, nowMillis);
    }

    void setMembers(List<Peer> peers) throws Refusal {
        for (String id : members.set(peers)) {
            grants.memberLeft(id);
            settings.forget(id);
            judge.policy().forget(id);
            judge.withdraw(id);
            capacity.memberChanged(id);
        }
        adoptMajority();
    }

    void declare(Declare declare) throws Refusal {
        Member member = members.declare(declare);
        if (!member.isCandidate(warmUp())) {
            judge.withdraw(member.id());
        }
        settings.note(member);
        adoptMajority();
    }

    void setSettings(Map<String, String> changes) throws Refusal {
        settings.change(changes);
        configure();
    }

    void backOff(String id, String cause) {
        members.find(id).ifPresent(member -> member.backOff(cause, nowMillis, rules));
        judge.withdraw(id);
    }

    HashedState save() {
        return HashedState.newBuilder()
                .setCycle(cycle)
                .setNowMillis(nowMillis)
                .setCycleWallMillis(cycleWallMillis)
                .setGrant(grants.state())
                .setHolderDropped(grants.holderDropped())
                .addAllMembers(members.save())
                .setSettings(settings.save())
                .setHandovers(handovers.save())
                .setHistory(history.save())
                .setJudge(judge.save())
                .setCapacity(capacity.save())
                .build();
    }

    private void adoptMajority() {
        if (settings.adoptMajority(members.all().size())) {
            configure();
        }
    }

    private void configure() {
        Class<?> before = judge.policy().getClass();
        judge.configure(settings.inForce());
        capacity = new CapacityAdvisor(settings.inForce(), capacity.save());
        rules = SamplingRules.of(settings.inForce());
        if (!before.isInstance(judge.policy())) {
            members.all().forEach(Member::warmUpAgain);
        }
    }
}
