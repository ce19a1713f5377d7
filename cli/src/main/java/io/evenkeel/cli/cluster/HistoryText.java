package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Formats;
import io.evenkeel.cli.terminal.Table;
import io.evenkeel.proto.v1.History;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.MemberFigures;
import io.evenkeel.state.job.Jobs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The history for people: a line for each record, or a paragraph with its figures. */
final class HistoryText {
    private static final String INDENT = "    ";

    private HistoryText() {}

    static List<String> table(History history) {
        Table table = new Table("#", "TIME", "JOBS", "FROM", "TO", "REASON", "OUTCOME", "GAP", "WHY");
        boolean anyNamed = history.getRecordsList().stream().anyMatch(record -> record.getJobCount() > 0);
        for (HistoryRecord record : history.getRecordsList()) {
            table.add(
                    record.getNumber() == 0 ? "-" : Long.toString(record.getNumber()),
                    Formats.time(record.getTimeMillis()),
                    anyNamed ? jobs(record) : "",
                    record.hasFrom() ? record.getFrom() : "-",
                    record.hasTo() ? record.getTo() : "-",
                    record.getReason(),
                    record.getOutcome(),
                    record.hasGapMillis() ? gap(record) : "-",
                    record.getExplanation());
        }
        return table.lines();
    }

    /** The first record shows all its settings, and later ones only what changed. */
    static List<String> inFull(History history) {
        List<String> lines = new ArrayList<>();
        Map<String, String> before = Map.of();
        for (HistoryRecord record : history.getRecordsList()) {
            if (!lines.isEmpty()) {
                lines.add("");
            }
            lines.add(heading(record));
            lines.add(INDENT + record.getExplanation());
            if (record.getFiguresCount() > 0) {
                lines.add(INDENT + "Figures: " + Formats.figures(record.getFiguresMap()));
            }
            if (record.getMembersCount() > 0) {
                members(record.getMembersList()).forEach(line -> lines.add(INDENT + line));
            }
            Map<String, String> changed = new TreeMap<>(record.getSettingsMap());
            changed.entrySet().removeAll(before.entrySet());
            if (!changed.isEmpty()) {
                lines.add(INDENT
                        + (before.isEmpty() ? "Settings: " : "Settings changed: ")
                        + Formats.assignments(changed));
            }
            before = record.getJobCount() > 0 ? before : record.getSettingsMap();
        }
        return lines;
    }

    private static String heading(HistoryRecord record) {
        return "#" + record.getNumber() + "  " + Formats.time(record.getTimeMillis()) + "  "
                + (record.getJobCount() > 0 ? jobs(record) + " " : "")
                + (record.hasFrom() ? "from " + record.getFrom() + " " : "")
                + "to " + (record.hasTo() ? record.getTo() : record.getJobCount() > 1 ? "several" : "nobody")
                + ": " + record.getReason() + ", " + record.getOutcome()
                + ", cycle " + record.getCycle() + ", token " + record.getToken()
                + (record.hasGapMillis() ? ", gap " + gap(record) : "");
    }

    private static String jobs(HistoryRecord record) {
        return record.getJobCount() == 0 ? Jobs.DEFAULT : Formats.some(record.getJobsList(), record.getJobCount());
    }

    private static List<String> members(List<MemberFigures> members) {
        FigureColumns figures = new FigureColumns(members.stream().map(MemberFigures::getFiguresMap));
        List<String> headings = new ArrayList<>(List.of("NODE", "AVERAGE"));
        headings.addAll(figures.headings());
        Table table = new Table(headings);
        for (MemberFigures member : members) {
            List<String> cells = new ArrayList<>(
                    List.of(member.getId(), member.hasAverage() ? Formats.decimal(member.getAverage(), 1) : "-"));
            cells.addAll(figures.cells(member.getFiguresMap()));
            table.add(cells);
        }
        return table.lines();
    }

    private static String gap(HistoryRecord record) {
        return (record.getGapIsAtLeast() ? "at least " : "")
                + Formats.decimal(record.getGapMillis(), record.getGapMillis() < 100 ? 1 : 0) + " ms";
    }
}
