package io.evenkeel.internal.load;

import io.evenkeel.LoadSource;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.config.NodeSettings;
import io.evenkeel.state.settings.SettingException;
import io.evenkeel.state.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Chooses what to measure, from the {@code load.} settings and what the application has registered. */
final class Signals {
    private static final List<String> BUILT_IN = List.of("cpu", "memory", "io", "connections");

    private final NodeConfig config;
    private final Machine machine;
    private final List<Signal> measured = new ArrayList<>();

    Signals(NodeConfig config, Machine machine) {
        this.config = config;
        this.machine = machine;
    }

    LoadSource combine(@Nullable LoadSource own, Map<String, LoadSource> gauges) {
        SortedMap<String, Signal> named = new TreeMap<>();
        gauges.forEach((name, gauge) -> {
            // Spelled as the keys of load.weights are.
            String key = Settings.keyFor(name);
            if (named.put(key, new Signal("gauge " + name, gauge)) != null) {
                throw new SettingException(NodeSettings.LOAD_WEIGHTS.key() + key, "two gauges have this name");
            }
        });
        SortedMap<String, Double> weights = config.settings().family(NodeSettings.LOAD_WEIGHTS);
        if (weights.isEmpty()) {
            List<Signal> signals =
                    new ArrayList<>(own == null ? unweighted() : List.of(new Signal("the load source", own)));
            signals.addAll(named.values());
            return CombinedLoad.bottleneck(signals);
        }
        if (own != null) {
            throw new SettingException(
                    NodeSettings.LOAD_WEIGHTS.key() + weights.firstKey(),
                    "has no effect beside the application's own load source; register that as a gauge and weigh it");
        }
        List<CombinedLoad.Weighted> parts = new ArrayList<>();
        weights.forEach((name, weight) -> {
            checkKnown(name, named);
            if (weight > 0) {
                parts.add(new CombinedLoad.Weighted(named.computeIfAbsent(name, this::builtIn), weight));
            }
        });
        return CombinedLoad.mean(parts);
    }

    /** How much of the load a point of CPU use makes: 0 where the load is not measured from it. */
    double cpuWeight(@Nullable LoadSource own, Map<String, LoadSource> gauges) {
        SortedMap<String, Double> weights = config.settings().family(NodeSettings.LOAD_WEIGHTS);
        if (weights.isEmpty()) {
            return own == null && !config.loadSource().equals("file") ? 1 : 0;
        }
        boolean replaced = gauges.keySet().stream().map(Settings::keyFor).anyMatch("cpu"::equals);
        double total =
                weights.values().stream().mapToDouble(Double::doubleValue).sum();
        return replaced ? 0 : weights.getOrDefault("cpu", 0.0) / total;
    }

    /** Takes the first reading of each counter, so that the first sample has something to be compared with. */
    void prime() {
        for (Signal signal : measured) {
            try {
                signal.load();
            } catch (UnknownLoad expected) {
                // A rate needs a second reading, and a lasting fault is reported with the first sample.
            }
        }
    }

    private List<Signal> unweighted() {
        return switch (config.loadSource()) {
            case "file" ->
                List.of(new Signal("load.file", new LoadFile(config.settings().get(NodeSettings.LOAD_FILE))));
            case "process" -> List.of(builtIn("cpu"));
            default -> List.of(builtIn("cpu"), measure("stalls", machine.stalls()));
        };
    }

    private Signal builtIn(String name) {
        return measure(
                name,
                switch (name) {
                    case "memory" -> machine.memory();
                    case "io" -> machine.io();
                    case "connections" -> connections();
                    default ->
                        config.loadSource().equals("process")
                                ? machine.processCpu(ProcessHandle.current().pid())
                                : machine.cpu();
                });
    }

    private LoadSource connections() {
        long max = config.settings().get(NodeSettings.LOAD_MAX_CONNECTIONS);
        return () -> Math.min(100, 100.0 * machine.connections() / max);
    }

    private Signal measure(String name, LoadSource source) {
        Signal signal = new Signal("measuring " + name, source);
        measured.add(signal);
        return signal;
    }

    private static void checkKnown(String name, Map<String, Signal> gauges) {
        TreeSet<String> known = new TreeSet<>(BUILT_IN);
        known.addAll(gauges.keySet());
        if (!known.contains(name)) {
            throw new SettingException(
                    NodeSettings.LOAD_WEIGHTS.key() + name, "there is no such signal; use " + String.join(", ", known));
        }
    }
}
