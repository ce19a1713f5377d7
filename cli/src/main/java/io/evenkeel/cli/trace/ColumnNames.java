package io.evenkeel.cli.trace;

import io.evenkeel.state.log.Limits;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What monitoring systems and spreadsheets mean by the name of a column, a label or a series. */
final class ColumnNames {
    static final int MAX_LENGTH = 500;

    private static final String UNIT = " ?(\\(%\\)|\\[%]|%)?";
    private static final Pattern TIME = anyCase(
            "[_@]?(time([ _-]?stamp)?|date([ _/-]?time)?|seconds|ts|epoch|unix[ _]?time)[ _]?(\\(.*\\)|\\[.*]|utc|s|ms)?");
    private static final Pattern NOTES = anyCase("(note|remark|comment|annotation)s?");
    private static final Pattern COST = anyCase("leader[ _-]?cost ?(\\(.*\\)|%)?");
    private static final Pattern VALUE = anyCase("_?value( #[a-z])?" + UNIT);
    private static final Pattern ROW_NUMBER = anyCase("index|idx|row([ _]?(number|num|no))?|#|no\\.?|unnamed: \\d+");
    private static final Pattern SUMMARY = anyCase("((grand|cluster|cpu|load)[ _-])?"
            + "(totals?|sum|average|avg|mean|median|min(imum)?|max(imum)?|all|overall|count|std(dev)?)"
            + "([ _-](cpu|load))?:?" + UNIT);

    /** From the narrowest, so that a pod goes by its own name and not by its machine's. */
    private static final List<Pattern> MACHINES = Stream.of("pod", "instance", "host", "node", "server|machine|vm")
            .map(kind -> anyCase("(# ?|.*[._])?(" + kind + ")([ ._-]?(name|id))?"))
            .toList();

    private static final Pattern SCOPE = anyCase("namespace|cluster");
    private static final Pattern SERIES = anyCase("series|name|metric|id|container");

    private ColumnNames() {}

    static boolean isTime(String name) {
        return TIME.matcher(name).matches();
    }

    static boolean isNotes(String name) {
        return NOTES.matcher(name).matches();
    }

    static boolean isLeaderCost(String name) {
        return COST.matcher(name).matches();
    }

    static boolean isValue(String name) {
        return VALUE.matcher(name).matches();
    }

    static boolean isRowNumber(String name) {
        return ROW_NUMBER.matcher(name).matches();
    }

    static boolean isSummary(String name) {
        return SUMMARY.matcher(name).matches();
    }

    /** Whether the cells under this name are likely to be the names of nodes. */
    static boolean namesNodes(String name) {
        return SERIES.matcher(name).matches()
                || MACHINES.stream().anyMatch(kind -> kind.matcher(name).matches());
    }

    /**
     * The labels that tell one node from another, best first. Once a label names the machine, one such as {@code mode}
     * or {@code metric} tells only what was measured on it.
     */
    static List<String> identifying(Collection<String> labels) {
        List<String> machines = MACHINES.stream()
                .flatMap(kind -> labels.stream().filter(kind.asMatchPredicate()))
                .toList();
        return machines.isEmpty()
                ? List.copyOf(labels)
                : Stream.concat(machines.stream(), labels.stream().filter(SCOPE.asMatchPredicate()))
                        .toList();
    }

    static String listed(Collection<String> names) {
        return names.stream().map(Limits::clip).collect(Collectors.joining(", "));
    }

    private static Pattern anyCase(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }
}
