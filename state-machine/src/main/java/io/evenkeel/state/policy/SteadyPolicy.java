package io.evenkeel.state.policy;

import io.evenkeel.proto.internal.PolicyState;
import io.evenkeel.proto.internal.SteadyState;
import io.evenkeel.state.settings.Settings;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Moves a leader that is short of room, once a follower would have saved the price of a move. */
final class SteadyPolicy implements Policy {
    private final double comfort;
    private final double price;
    private final long persist;
    private final long cooldown;
    private final long window;
    private final SortedMap<String, SteadyState.Node.Builder> nodes = new TreeMap<>();
    private long cooldownLeft;

    SteadyPolicy(Settings settings, SteadyState saved) {
        comfort = settings.get(SteadySettings.COMFORT);
        price = settings.get(SteadySettings.PRICE);
        persist = settings.get(SteadySettings.PERSIST);
        cooldown = settings.get(SteadySettings.COOLDOWN);
        window = settings.get(PolicySettings.WINDOW);
        saved.getNodesMap().forEach((id, node) -> nodes.put(id, node.toBuilder()));
        cooldownLeft = saved.getCooldown();
    }

    @Override
    public void observe(Round round) {
        cooldownLeft = Math.max(0, cooldownLeft - 1);
        Reading leader = round.leader();
        for (Reading reading : round.nodes()) {
            if (reading.silent()) {
                nodes.remove(reading.id());
            } else if (reading.hasLoad()) {
                SteadyState.Node.Builder node =
                        nodes.computeIfAbsent(reading.id(), id -> SteadyState.Node.newBuilder());
                node.setSamples(Math.min(window, node.getSamples() + 1));
                node.setAverage(node.getAverage() + (reading.load() - node.getAverage()) / node.getSamples());
                if (leader != null && leader.hasLoad() && cooldownLeft == 0 && round.challenges(reading)) {
                    double saving = Math.max(comfort, leader.load()) - Math.max(comfort, reading.load()) - 5;
                    node.setAccount(Math.max(0, Math.min(2 * price, node.getAccount() + saving)));
                    node.setRun(saving > 0 ? node.getRun() + 1 : 0);
                }
            }
        }
    }

    @Override
    public Verdict verdict(Round round, Reading leader) {
        Reading best = null;
        for (Reading reading : round.nodes()) {
            SteadyState.Node.Builder node = nodes.get(reading.id());
            boolean ready = node != null && node.getAccount() >= price && node.getRun() >= persist;
            if (ready
                    && round.challenges(reading)
                    && reading.hasLoad()
                    && (best == null || reading.load() < best.load())) {
                best = reading;
            }
        }
        if (!leader.hasLoad()) {
            return Verdict.stay("leader_load_unknown", leader.id() + " gave no sample in this cycle.");
        }
        String leaderAt = leader.id() + " is at " + Words.number(leader.load());
        return best == null
                ? Verdict.stay(Verdict.LEADER_IS_BEST, leaderAt + ", and no move would pay for itself.")
                : Verdict.move(best.id(), leaderAt + " and " + best.id() + " at " + Words.number(best.load()) + ".");
    }

    @Override
    public void leaderChanged(Succession succession) {
        nodes.values().forEach(node -> node.clearAccount().clearRun());
        cooldownLeft = succession.wasChosen() ? cooldown : 0;
    }

    @Override
    public void forget(String id) {
        nodes.remove(id);
    }

    @Override
    public double burden(String id, double recentLoad, double priority) {
        return recentLoad;
    }

    @Override
    public Map<String, Double> figures() {
        return Map.of("comfort", comfort, "price", price, "cooldown_cycles", (double) cooldownLeft);
    }

    @Override
    public Optional<Standing> standing(String id) {
        return Optional.ofNullable(nodes.get(id))
                .map(node -> new Standing(
                        node.getAverage(),
                        Map.of("account", node.getAccount(), "qualified_cycles", (double) node.getRun()),
                        node.getRun() > 0));
    }

    @Override
    public PolicyState save() {
        SteadyState.Builder saved = SteadyState.newBuilder().setCooldown(cooldownLeft);
        nodes.forEach((id, node) -> saved.putNodes(id, node.build()));
        return PolicyState.newBuilder().setSteady(saved).build();
    }
}
