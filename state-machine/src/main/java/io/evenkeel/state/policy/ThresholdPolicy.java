package io.evenkeel.state.policy;

import io.evenkeel.proto.internal.PolicyState;
import io.evenkeel.proto.internal.ThresholdState;
import io.evenkeel.state.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Moves when, for some cycles in a row, the leader is above a band around the cluster average and a follower below. */
final class ThresholdPolicy implements Policy {
    private static final class Node {
        final SlidingWindow window;
        long qualifiedCycles;

        Node(int window, List<Double> loads, long qualifiedCycles) {
            this.window = new SlidingWindow(window, loads);
            this.qualifiedCycles = qualifiedCycles;
        }
    }

    private final int window;
    private final double minimum;
    private final double scale;
    private final long persist;
    private final long cooldown;

    /** The nodes that are online. */
    private final ByNode<Node> nodes = new ByNode<>();

    private long cooldownLeft;

    ThresholdPolicy(Settings settings, ThresholdState saved) {
        window = settings.get(PolicySettings.WINDOW).intValue();
        minimum = settings.get(ThresholdSettings.MINIMUM);
        scale = settings.get(ThresholdSettings.SCALE);
        persist = settings.get(ThresholdSettings.PERSIST);
        cooldown = settings.get(ThresholdSettings.COOLDOWN);
        saved.getNodesMap()
                .forEach(
                        (id, node) -> nodes.put(id, new Node(window, node.getWindowList(), node.getQualifiedCycles())));
        cooldownLeft = Math.min(cooldown, saved.getCooldownCycles());
    }

    @Override
    public void observe(Round round) {
        for (Reading reading : round.nodes()) {
            if (reading.silent()) {
                nodes.remove(reading.id());
            } else if (reading.hasLoad()) {
                nodes.computeIfAbsent(reading.id(), id -> new Node(window, List.of(), 0))
                        .window
                        .add(reading.load());
            }
        }
        cooldownLeft = Math.max(0, cooldownLeft - 1);
        double middle = clusterAverage();
        double threshold = threshold();
        Reading leader = round.leader();
        boolean leaderHigh = cooldownLeft == 0 && leader != null && average(leader.id()) > middle + threshold;
        for (Reading reading : round.nodes()) {
            Node node = nodes.get(reading.id());
            if (node != null) {
                boolean qualifies = leaderHigh && round.challenges(reading) && node.window.mean() < middle - threshold;
                node.qualifiedCycles = qualifies ? node.qualifiedCycles + 1 : 0;
            }
        }
    }

    @Override
    public Verdict verdict(Round round, Reading leader) {
        if (cooldownLeft > 0) {
            return Verdict.stay(
                    Verdict.COOLING_DOWN,
                    leader.id() + " has just taken over; counting resumes in " + Words.count(cooldownLeft, "cycle")
                            + ".");
        }
        String best = "";
        long bestCycles = 0;
        for (Reading reading : round.nodes()) {
            Node node = nodes.get(reading.id());
            long cycles = node == null ? 0 : Math.min(persist, node.qualifiedCycles);
            if (cycles > bestCycles || (cycles > 0 && cycles == bestCycles && average(reading.id()) < average(best))) {
                best = reading.id();
                bestCycles = cycles;
            }
        }
        String leaderAt = leader.id() + " at " + Words.number(average(leader.id()));
        String band = Words.number(threshold()) + " of the cluster average, " + Words.number(clusterAverage());
        if (bestCycles == 0) {
            return average(leader.id()) > clusterAverage() + threshold()
                    ? Verdict.stay(
                            "no_better_node",
                            leaderAt + " is high, but each candidate is above or within " + band + ".")
                    : Verdict.stay(Verdict.LEADER_IS_BEST, leaderAt + " is below or within " + band + ".");
        }
        String apart = leaderAt + " and " + best + " at " + Words.number(average(best))
                + " have been on either side of a band within " + band + ", for ";
        return bestCycles == persist
                ? Verdict.move(best, apart + Words.count(persist, "cycle") + ".")
                : Verdict.notYet(
                        Verdict.CONFIRMING,
                        apart + bestCycles + " of " + persist + " cycles.",
                        (double) bestCycles / persist);
    }

    @Override
    public void leaderChanged(Succession succession) {
        nodes.values().forEach(node -> node.qualifiedCycles = 0);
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

    /** A node that has reported since the first cycle is no newer than the rest, so it has nothing to catch up on. */
    @Override
    public long warmUp(long configured, long cycle) {
        return Math.max(1, Math.min(configured, cycle));
    }

    @Override
    public Map<String, Double> figures() {
        return nodes.size() == 0
                ? Map.of()
                : Map.of(
                        "cluster_average", clusterAverage(),
                        "threshold", threshold(),
                        "cooldown_cycles", (double) cooldownLeft);
    }

    @Override
    public Optional<NodeFigures> figuresOf(String id) {
        return Optional.ofNullable(nodes.get(id))
                .map(node -> new NodeFigures(
                        node.window.mean(),
                        Map.of("qualified_cycles", (double) node.qualifiedCycles),
                        node.qualifiedCycles > 0));
    }

    @Override
    public PolicyState save() {
        ThresholdState.Builder saved = ThresholdState.newBuilder().setCooldownCycles(cooldownLeft);
        nodes.forEach((id, node) -> saved.putNodes(
                id,
                ThresholdState.Node.newBuilder()
                        .addAllWindow(node.window.values())
                        .setQualifiedCycles(node.qualifiedCycles)
                        .build()));
        return PolicyState.newBuilder().setThreshold(saved).build();
    }

    /** NaN for a node that is not online, which is then neither high nor low. */
    private double average(String id) {
        Node node = nodes.get(id);
        return node == null ? Double.NaN : node.window.mean();
    }

    private double clusterAverage() {
        Mean averages = new Mean();
        nodes.values().forEach(node -> averages.add(node.window.mean()));
        return averages.value();
    }

    /** The mean of few nodes is less to be trusted, so a small cluster gets a wider band. */
    private double threshold() {
        return Math.max(minimum, scale / Math.sqrt(nodes.size()));
    }
}
