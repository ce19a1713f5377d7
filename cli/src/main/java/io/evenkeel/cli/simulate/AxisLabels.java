package io.evenkeel.cli.simulate;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Names that are short enough for a chart's axis, and still tell the nodes apart. */
final class AxisLabels {
    private static final int WIDTH = 18;
    private static final Pattern WORD_START = Pattern.compile("(?<=[^\\p{L}\\p{N}])(?=[\\p{L}\\p{N}])");
    private static final String CUT = "\u2026";

    private AxisLabels() {}

    static List<String> of(List<String> names) {
        if (names.stream().allMatch(name -> length(name) <= WIDTH)) {
            return names;
        }
        List<String> labels =
                withoutSharedEnds(names).stream().map(AxisLabels::shortened).toList();
        return Set.copyOf(labels).size() == labels.size()
                ? labels
                : IntStream.range(0, labels.size())
                        .mapToObj(node -> (node + 1) + ". " + labels.get(node))
                        .toList();
    }

    private static List<String> withoutSharedEnds(List<String> names) {
        List<List<String>> words =
                names.stream().map(name -> List.of(WORD_START.split(name))).toList();
        int spare = words.stream().mapToInt(List::size).min().orElse(1) - 1;
        int head = shared(words, spare, false);
        int tail = shared(words, spare - head, true);
        return words.stream()
                .map(name -> (head > 0 ? CUT : "")
                        + String.join("", name.subList(head, name.size() - tail))
                        + (tail > 0 ? CUT : ""))
                .toList();
    }

    /** How many words all the names have in common at one end, up to a limit. */
    private static int shared(List<List<String>> names, int limit, boolean fromEnd) {
        return (int) IntStream.range(0, limit)
                .takeWhile(i -> names.stream()
                                .map(name -> name.get(fromEnd ? name.size() - 1 - i : i))
                                .distinct()
                                .count()
                        == 1)
                .count();
    }

    private static String shortened(String name) {
        return length(name) <= WIDTH
                ? name
                : name.substring(0, name.offsetByCodePoints(0, WIDTH / 2 - 1))
                        + CUT
                        + name.substring(name.offsetByCodePoints(name.length(), -WIDTH / 2));
    }

    private static int length(String name) {
        return name.codePointCount(0, name.length());
    }
}
