package io.evenkeel.cli.trace;

import io.evenkeel.state.policy.PolicySettings;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The settings that were recorded beside a trace, handed out as the trace's time reaches them. */
public final class SettingsTimeline {
    private static final List<String> HEADER = List.of("time", "setting", "value");

    private final Deque<Change> pending = new ArrayDeque<>();

    private record Change(RowTime time, Map<String, String> setting) {}

    private SettingsTimeline() {}

    public static SettingsTimeline empty() {
        return new SettingsTimeline();
    }

    public static SettingsTimeline read(String name, InputStream bytes) throws IOException {
        SettingsTimeline timeline = new SettingsTimeline();
        TimeParser times = new TimeParser();
        RowOrder order = new RowOrder();
        try (CsvTable table = new CsvTable(
                name,
                CsvTable.decode(bytes),
                RowLimitReader.USUAL_CHARS,
                cells -> !columnsIn(cells).contains(-1),
                lines -> "no line near the top is a header such as " + String.join(",", HEADER))) {
            List<Integer> columns = columnsIn(table.header());
            for (List<String> cells = table.next(); cells != null; cells = table.next()) {
                try {
                    RowTime time = times.parse(cells.get(columns.get(0)));
                    order.next(time);
                    Map<String, String> setting =
                            Map.of(cells.get(columns.get(1)), asNumber(cells.get(columns.get(2))));
                    timeline.pending.add(new Change(
                            time, PolicySettings.defaults().with(setting).given()));
                } catch (IllegalArgumentException e) {
                    throw table.errorHere(String.valueOf(e.getMessage()));
                }
            }
            if (timeline.pending.isEmpty()) {
                throw table.error("there are no settings under the header");
            }
        }
        return timeline;
    }

    /** Takes the changes made at or before this time. */
    public Map<String, String> takeUpTo(RowTime time) {
        Map<String, String> changes = new TreeMap<>();
        while (!pending.isEmpty() && time.secondsSince(pending.getFirst().time()) >= 0) {
            changes.putAll(pending.removeFirst().setting());
        }
        return changes;
    }

    public boolean isEmpty() {
        return pending.isEmpty();
    }

    private static List<Integer> columnsIn(List<String> header) {
        List<String> names =
                header.stream().map(cell -> cell.toLowerCase(Locale.ROOT)).toList();
        return HEADER.stream().map(names::indexOf).toList();
    }

    /** A spreadsheet saves 0.5 as 0,5 in many countries. */
    private static String asNumber(String value) {
        return value.matches("\\d+,\\d{1,2}|0,\\d+") ? value.replace(',', '.') : value;
    }
}
