package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Formats;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A table column for each working figure that any node has, whichever policy made them. */
final class FigureColumns {
    private final List<String> names;

    FigureColumns(Stream<Map<String, Double>> nodes) {
        names = nodes.flatMap(figures -> figures.keySet().stream())
                .distinct()
                .sorted()
                .toList();
    }

    List<String> headings() {
        return names.stream().map(name -> name.toUpperCase(Locale.ROOT)).toList();
    }

    List<String> cells(Map<String, Double> figures) {
        return names.stream()
                .map(name -> Optional.ofNullable(figures.get(name))
                        .map(Formats::figure)
                        .orElse("-"))
                .toList();
    }
}
