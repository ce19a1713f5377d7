package io.evenkeel.state.policy;

import io.evenkeel.proto.internal.CapacityState;
import io.evenkeel.proto.v1.CapacityAdvice;
import io.evenkeel.state.settings.Settings;

/** Says whether the cluster has too few machines or too many. It has no effect on leadership. */
public final class CapacityAdvisor {
    private final long sliceMillis;
    private final long warmUpMillis;
    private final double high;
    private final double low;
    private final long highCyclesNeeded;
    private final long lowCyclesNeeded;
    private final int minNodes;

    private final ByNode<SlicedWindow> windows = new ByNode<>();
    private long slice;
    private long sinceChangeMillis;
    private long highCycles;
    private long lowCycles;
    private CapacityAdvice advice;

    public CapacityAdvisor(Settings settings, CapacityState saved) {
        sliceMillis = settings.get(CapacitySettings.WINDOW).toMillis() / SlicedWindow.SLICES;
        warmUpMillis = settings.get(CapacitySettings.WARM_UP).toMillis();
        high = settings.get(CapacitySettings.HIGH);
        low = settings.get(CapacitySettings.LOW);
        highCyclesNeeded = settings.get(CapacitySettings.HIGH_CYCLES);
        lowCyclesNeeded = settings.get(CapacitySettings.LOW_CYCLES);
        minNodes = settings.get(CapacitySettings.MIN_NODES).intValue();
        if (saved.getSliceMillis() == sliceMillis) {
            saved.getNodesMap().forEach((id, node) -> windows.put(id, new SlicedWindow(node)));
        }
        slice = saved.getSlice();
        sinceChangeMillis = saved.getSinceChangeMillis();
        highCycles = saved.getHighCycles();
        lowCycles = saved.getLowCycles();
        advice = saved.hasAdvice() ? saved.getAdvice() : none(0, "There are no samples yet.");
    }

    public CapacityAdvice advice() {
        return advice;
    }

    public void memberChanged(String id) {
        windows.remove(id);
        sinceChangeMillis = 0;
        advice = none(advice.getNodes(), "The membership has just changed.");
    }

    public void observe(Round round, long nowMillis) {
        long current = nowMillis / sliceMillis;
        Mean all = new Mean();
        Mean followers = new Mean();
        for (Reading reading : round.nodes()) {
            double mean = track(reading, current, round.elapsedMillis());
            if (!Double.isNaN(mean)) {
                all.add(mean);
                if (!round.leads(reading)) {
                    followers.add(mean);
                }
            }
        }
        slice = current;
        sinceChangeMillis += round.elapsedMillis();

        int nodes = round.nodes().size();
        boolean settled = sinceChangeMillis >= warmUpMillis;
        boolean known = settled && 2 * all.count() > nodes;
        boolean leaderAlone = followers.count() > 0 && followers.value() <= high;
        highCycles = known && all.value() > high && !leaderAlone ? highCycles + 1 : 0;
        lowCycles = known && all.value() < low ? lowCycles + 1 : 0;
        if (known) {
            advice = advise(nodes, all.value());
        } else if (settled) {
            advice = none(
                    nodes, "Only " + all.count() + " of " + nodes + " nodes have reported their load for long enough.");
        } else {
            advice = none(
                    nodes,
                    "The membership is new; advice follows in " + Words.time(warmUpMillis - sinceChangeMillis) + ".");
        }
    }

    public CapacityState save() {
        CapacityState.Builder saved = CapacityState.newBuilder()
                .setSliceMillis(sliceMillis)
                .setSlice(slice)
                .setSinceChangeMillis(sinceChangeMillis)
                .setHighCycles(highCycles)
                .setLowCycles(lowCycles)
                .setAdvice(advice);
        windows.forEach((id, window) -> saved.putNodes(id, window.save()));
        return saved.build();
    }

    /** Takes a node's sample, and returns its mean, or NaN if it does not count yet. */
    private double track(Reading reading, long current, long elapsedMillis) {
        if (reading.silent()) {
            windows.remove(reading.id());
            return Double.NaN;
        }
        SlicedWindow window =
                windows.computeIfAbsent(reading.id(), id -> new SlicedWindow(CapacityState.Node.getDefaultInstance()));
        window.advance(slice, current, elapsedMillis);
        if (reading.hasLoad()) {
            window.add(current, reading.load());
        }
        return window.ageMillis() >= warmUpMillis ? window.mean() : Double.NaN;
    }

    private CapacityAdvice advise(int nodes, double level) {
        // Aiming at the middle of the band keeps one piece of advice from provoking its opposite.
        int comfortable = (int) Math.ceil(nodes * level / ((low + high) / 2));
        int fewest = Math.max(minNodes, (int) Math.ceil(nodes * level / high));
        String action = "hold";
        int advised = nodes;
        String finding;
        if (highCycles >= highCyclesNeeded) {
            action = "scale_out";
            advised = Math.max(nodes + 1, comfortable);
            finding = "above " + Words.number(high);
        } else if (lowCycles >= lowCyclesNeeded && fewest < nodes) {
            action = "scale_in";
            advised = Math.max(fewest, Math.min(nodes - 1, comfortable));
            finding = "below " + Words.number(low);
        } else {
            finding = whyHold(nodes, level, fewest);
        }
        String effect = advised == nodes
                ? ""
                : "; " + Words.count(advised, "node") + " would run at " + Words.number(level * nodes / advised);
        return CapacityAdvice.newBuilder()
                .setAction(action)
                .setNodes(nodes)
                .setRecommendedNodes(advised)
                .setLevel(Math.round(level * 1_000) / 1_000.0)
                .setExplanation("The mean load is " + Words.number(level) + ", " + finding + effect + ".")
                .build();
    }

    private String whyHold(int nodes, double level, int fewest) {
        if (level > high) {
            return highCycles > 0 ? "but has only just risen" : "but only because of the leader";
        }
        if (level >= low) {
            return "between " + Words.number(low) + " and " + Words.number(high);
        }
        if (fewest < nodes) {
            return "but has only just fallen";
        }
        return nodes <= minNodes
                ? "but a cluster keeps at least " + Words.count(minNodes, "node")
                : "but fewer nodes would pass " + Words.number(high);
    }

    private static CapacityAdvice none(int nodes, String explanation) {
        return CapacityAdvice.newBuilder()
                .setAction("none")
                .setNodes(nodes)
                .setRecommendedNodes(nodes)
                .setExplanation(explanation)
                .build();
    }
}
