package io.evenkeel.cli.trace;

import io.evenkeel.state.log.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts the samples of a long trace by node, and names the nodes. Memory does not grow with the samples. */
final class SeriesSet implements Closeable {
    private static final class Series {
        final List<String> identity;
        final SeriesSpool spool = new SeriesSpool();
        final RowOrder order = new RowOrder();
        Map<String, String> lastLabels = Map.of();

        Series(List<String> identity) throws IOException {
            this.identity = identity;
        }

        String title() {
            return String.join("/", identity);
        }
    }

    private static final List<String> COST = List.of(TraceHeader.LEADER_COST);
    private static final int MAX_LEFT_OUT_NAMED = 30;

    private final TraceOptions options;
    private final LoadParser loads;
    private final TimeParser times = new TimeParser();
    private final Map<List<String>, Series> all = new LinkedHashMap<>();
    private final Set<String> leftOut = new LinkedHashSet<>();
    private boolean hasLeaderCost;

    SeriesSet(TraceOptions options, LoadParser loads) {
        this.options = options;
        this.loads = loads;
    }

    /** Those of a sample's labels that say which node it is of. */
    List<String> identifying(Collection<String> labels) {
        String chosen = options.nodeColumn();
        if (chosen != null && !labels.contains(chosen)) {
            throw NodeChoice.noSuch("--node-column", chosen, labels);
        }
        return chosen == null ? ColumnNames.identifying(labels) : List.of(chosen);
    }

    /** {@code leaderCost} is null if the trace has no such column. */
    void add(
            List<String> identifying, Map<String, String> labels, String time, String load, @Nullable String leaderCost)
            throws IOException {
        Series series = seriesOf(identifying.stream().map(labels::get).toList());
        if (series == null) {
            return;
        }
        RowTime at = times.parse(time);
        checkOrder(series, labels, at);
        series.lastLabels = labels;
        boolean isCost = series.identity.equals(COST);
        String cost = isCost ? load : leaderCost;
        hasLeaderCost |= cost != null;
        series.spool.add(new SeriesSpool.Sample(
                at,
                series.order.setBackSeconds(),
                isCost ? Double.NaN : loads.ofNode(series.title(), load),
                cost == null ? Double.NaN : loads.ofLeading(cost)));
    }

    /** The rows, which take over the temporary files. */
    Rows join(Consumer<String> notes) throws IOException {
        List<Series> nodes = new ArrayList<>(all.values());
        nodes.removeIf(series -> series.identity.equals(COST));
        if (!options.nodes().isEmpty()) {
            for (String wanted : options.nodes()) {
                if (!all.containsKey(List.of(wanted))) {
                    throw NodeChoice.noSuch("--nodes", wanted, leftOut);
                }
            }
            nodes.sort(Comparator.comparing(series -> options.nodes().indexOf(series.title())));
        } else if (!leftOut.isEmpty()) {
            notes.accept(NodeChoice.notNodes(leftOut));
        }
        if (all.values().stream()
                        .map(series -> series.order.setBackSeconds())
                        .distinct()
                        .count()
                > 1) {
            throw new IllegalArgumentException("the clock is set back in some nodes' samples and not in others',"
                    + " so they cannot be lined up; export dates with a UTC offset, or Unix time");
        }
        double byFirstReading = all.values().stream()
                .mapToDouble(series -> series.order.travel(false))
                .sum();
        double byOtherReading = all.values().stream()
                .mapToDouble(series -> series.order.travel(true))
                .sum();
        List<SeriesSpool> spools = Stream.concat(nodes.stream(), Stream.ofNullable(all.get(COST)))
                .map(series -> series.spool)
                .toList();
        return new JoinedRows(names(nodes), spools, hasLeaderCost, byOtherReading < byFirstReading, notes);
    }

    @Override
    public void close() throws IOException {
        for (Series series : all.values()) {
            series.spool.close();
        }
    }

    /** Null for a series that is left out. */
    private @Nullable Series seriesOf(List<String> labelled) throws IOException {
        Series known = all.get(labelled);
        if (known != null) {
            return known;
        }
        String name = labelled.stream()
                .filter(label -> !label.isEmpty())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("a sample names no node"));
        if (String.join("/", labelled).length() > ColumnNames.MAX_LENGTH) {
            throw new IllegalArgumentException("a node has a name of over " + ColumnNames.MAX_LENGTH + " characters");
        }
        List<String> identity = identityOf(name, labelled);
        if (identity.isEmpty()) {
            if (leftOut.size() < MAX_LEFT_OUT_NAMED) {
                leftOut.add(name);
            }
            return null;
        }
        if (!all.containsKey(identity)) {
            all.put(identity, new Series(identity));
            NodeChoice.checkAtMostACluster(all.size() - (all.containsKey(COST) ? 1 : 0));
        }
        return all.get(identity);
    }

    private List<String> identityOf(String name, List<String> labelled) {
        if (ColumnNames.isLeaderCost(name)) {
            return COST;
        }
        if (options.nodes().isEmpty()) {
            return ColumnNames.isSummary(name) ? List.of() : labelled;
        }
        return labelled.stream().filter(options.nodes()::contains).limit(1).toList();
    }

    private static void checkOrder(Series series, Map<String, String> labels, RowTime at) {
        RowTime previous = series.order.last();
        double step = previous == null ? 1 : at.secondsSince(previous);
        if (step <= 0) {
            String node = Limits.clip(series.title());
            List<String> differing = labels.keySet().stream()
                    .filter(label -> !Objects.equals(labels.get(label), series.lastLabels.get(label)))
                    .toList();
            if (!differing.isEmpty()) {
                throw new IllegalArgumentException(node + " has more than one series, which differ in "
                        + ColumnNames.listed(differing) + "; export one for each node, or give --node-column");
            }
            if (step == 0) {
                throw new IllegalArgumentException(node + " has two samples at " + at.text());
            }
        }
        series.order.next(at);
    }

    /** By their best label if that tells them apart, or else by all of their labels. */
    private static List<String> names(List<Series> nodes) {
        List<String> best = nodes.stream().map(series -> series.identity.get(0)).toList();
        return !best.contains("") && Set.copyOf(best).size() == nodes.size()
                ? best
                : nodes.stream().map(Series::title).toList();
    }
}
