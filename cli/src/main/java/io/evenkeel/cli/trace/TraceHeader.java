package io.evenkeel.cli.trace;

import io.evenkeel.state.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What each column of a trace holds, by its index.
 *
 * @param time one column, or a date and a time of day
 * @param leaderCost -1 if there is none
 * @param unnamed columns that must stay empty
 */
record TraceHeader(List<Integer> time, List<Integer> nodes, int leaderCost, List<Integer> unnamed) {
    static final String LEADER_COST = "leader_cost";

    private static final int MAX_NAME_LENGTH = 500;
    private static final Pattern TIME =
            Pattern.compile("(?i)(time([ _-]?stamp)?|date([ _/-]?time)?|seconds)[ _]?(\\(.*\\)|\\[.*]|utc|s|ms)?");
    private static final Pattern NOTES = Pattern.compile("(?i)(note|remark|comment|annotation)s?");
    private static final Pattern COST = Pattern.compile("(?i)leader[ _-]?cost ?(\\(.*\\)|%)?");

    /** Two nodes at the least, so that a note such as "Date, 1 May" above the table is not taken for its header. */
    static boolean isHeader(List<String> cells) {
        return cells.stream().anyMatch(TraceHeader::isTime)
                && cells.stream()
                                .filter(cell -> !cell.isEmpty() && !isTime(cell) && !isLeaderCost(cell))
                                .count()
                        >= 2;
    }

    static boolean isLeaderCost(String name) {
        return COST.matcher(name).matches();
    }

    static TraceHeader of(CsvTable table) {
        List<String> names = table.header();
        List<Integer> time = new ArrayList<>();
        List<Integer> nodes = new ArrayList<>();
        List<Integer> costs = new ArrayList<>();
        List<Integer> unnamed = new ArrayList<>();
        for (int column = 0; column < names.size(); column++) {
            String name = names.get(column);
            if (name.length() > MAX_NAME_LENGTH) {
                throw table.errorHere(
                        "column " + (column + 1) + " has a name of over " + MAX_NAME_LENGTH + " characters");
            }
            if (NOTES.matcher(name).matches()) {
                continue;
            }
            if (!name.isEmpty()) {
                (isTime(name) ? time : isLeaderCost(name) ? costs : nodes).add(column);
            } else if (!time.isEmpty()) {
                // Before the time, an unnamed column is a data frame's row numbers.
                unnamed.add(column);
            }
            if (!name.isEmpty() && names.indexOf(name) < column) {
                throw table.errorHere("two columns are named " + Limits.clip(name));
            }
            if (nodes.size() > Limits.MAX_MEMBERS) {
                throw table.errorHere("there are more than " + Limits.MAX_MEMBERS + " nodes, the most in a cluster");
            }
        }
        if (costs.size() > 1) {
            throw table.errorHere("two columns are named " + LEADER_COST);
        }
        return new TraceHeader(time, nodes, costs.isEmpty() ? -1 : costs.get(0), unnamed);
    }

    String timeOf(List<String> cells) {
        return String.join(" ", time.stream().map(cells::get).toList()).strip();
    }

    private static boolean isTime(String name) {
        return TIME.matcher(name).matches();
    }
}
