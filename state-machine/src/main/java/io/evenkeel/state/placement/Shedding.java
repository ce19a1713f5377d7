package io.evenkeel.state.placement;

import io.evenkeel.proto.internal.JobState;
import io.evenkeel.state.members.Member;
import io.evenkeel.state.placement.Plan.Node;
import io.evenkeel.state.placement.Plan.Option;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Chooses the jobs that leave a hot node. A move is made if it is expected to save more strain than its price, summed
 * over the job, those that it leaves behind and those that it joins. The present loads are expected to last as long as
 * the gap between them already has, and the usual loads, with their noise, to hold after that.
 */
final class Shedding {
    private static final int LONGEST_GAP_CYCLES = 600;
    /** Savings that differ by less than this share of the price are as good as each other. */
    private static final double NEAR = 0.1;

    private record Choice(JobState job, Option option, double saving) {}

    private final Plan plan;
    private final PlacementSettings settings;
    private final Node source;
    private final LoadTrend sourceTrend;
    /** Of the nodes that may take its jobs. */
    private final Map<Node, LoadTrend> targets = new LinkedHashMap<>();

    Shedding(Plan plan, Balancer balancer, Member hot) {
        this.plan = plan;
        this.settings = balancer.settings();
        this.source = plan.node(hot);
        this.sourceTrend = balancer.trend(hot.id()).orElseThrow();
        for (Node node : plan.nodes()) {
            if (!node.equals(source) && balancer.takesLoad(node.member)) {
                targets.put(node, balancer.trend(node.member.id()).orElseThrow());
            }
        }
    }

    /** Those that help most go first, until there is room. Each is weighed again in its turn, since every move changes the rest. */
    void plan(List<JobState> movable) {
        List<Choice> choices = new ArrayList<>();
        movable.forEach(job -> choose(job).ifPresent(choices::add));
        choices.sort(Comparator.comparingDouble(choice -> -choice.saving()));
        double load = Math.max(source.member.reports().load(), Math.max(sourceTrend.lately(), sourceTrend.usually()));
        for (Choice first : choices) {
            if (load + source.shift <= settings.comfort()) {
                return;
            }
            choose(first.job())
                    .ifPresent(
                            choice -> plan.assign(choice.job(), choice.option().node()));
        }
    }

    /** Of the targets that pay, one with room and a higher priority beats the rest; then the saving decides. */
    private Optional<Choice> choose(JobState job) {
        double cost = plan.costOf(job);
        double relief = -change(source, sourceTrend, -1, cost);
        List<Choice> paying = new ArrayList<>();
        double priority = 0;
        for (Option option : plan.options(job)) {
            Node node = option.node();
            LoadTrend trend = targets.get(node);
            double saving = trend != null && isCooler(node, trend) ? relief - change(node, trend, 1, cost) : 0;
            if (trend != null && saving > settings.price()) {
                paying.add(new Choice(job, option, saving));
                boolean hasRoom = trend.lately() + node.shift + cost <= settings.comfort();
                priority = hasRoom ? Math.max(priority, option.priority()) : priority;
            }
        }
        double preferred = priority;
        paying.removeIf(choice -> choice.option().priority() < preferred);
        double best = paying.stream().mapToDouble(Choice::saving).max().orElse(0);
        return paying.stream()
                .filter(choice -> choice.saving() >= best - NEAR * settings.price())
                .min(Comparator.comparingDouble(choice -> choice.option().node().weight));
    }

    /** Otherwise jobs would move between equally hot nodes, only to leave a crowd. */
    private boolean isCooler(Node node, LoadTrend trend) {
        double gap = source.shift - node.shift - trend.margin(settings);
        return gap + sourceTrend.usually() - trend.usually() > 0
                || (sourceTrend.gapCycles() >= settings.persist() && gap + sourceTrend.lately() - trend.lately() > 0);
    }

    /** How much more strain the node's jobs will bear, if one of that cost comes (1) or goes (-1). */
    private double change(Node node, LoadTrend trend, int sign, double cost) {
        return (node.count + sign) * strainToCome(trend, node.shift + sign * cost)
                - node.count * strainToCome(trend, node.shift);
    }

    private double strainToCome(LoadTrend trend, double shift) {
        long presentCycles = Math.min(LONGEST_GAP_CYCLES, sourceTrend.gapCycles());
        long usualCycles = Math.min(LoadTrend.HORIZON, 2 * sourceTrend.samples());
        return presentCycles * settings.strain(trend.lately() + shift)
                + usualCycles * settings.expectedStrain(trend.usually() + shift, trend.variance());
    }
}
