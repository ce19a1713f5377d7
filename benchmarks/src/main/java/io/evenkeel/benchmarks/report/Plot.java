package io.evenkeel.benchmarks.report;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.stream.Collectors;

/** Latency over time as SVG, on a logarithmic scale, with a rule at second zero. */
public final class Plot {
    private static final List<String> STROKES = List.of(
            "stroke='#0072b2' stroke-width='3'",
            "stroke='#d55e00' stroke-width='2' stroke-dasharray='7 3'",
            "stroke='#009e73' stroke-width='2' stroke-dasharray='2 3'");
    private static final int LEFT = 70;
    private static final int RIGHT = 730;
    private static final int TOP = 60;
    private static final int BOTTOM = 340;

    private final StringBuilder svg = new StringBuilder();
    private final int firstSecond;
    private final int lastSecond;
    private final int lowestPower;
    private final int highestPower;

    private Plot(Collection<NavigableMap<Integer, Double>> lines) {
        var seconds = lines.stream()
                .flatMap(line -> line.keySet().stream())
                .mapToInt(second -> second)
                .summaryStatistics();
        var millis = lines.stream()
                .flatMap(line -> line.values().stream())
                .mapToDouble(Math::log10)
                .summaryStatistics();
        firstSecond = seconds.getMin();
        lastSecond = seconds.getMax() + 1;
        lowestPower = (int) Math.floor(millis.getMin());
        highestPower = (int) Math.floor(millis.getMax()) + 1;
    }

    /** Each line maps a second to the milliseconds that stand for it. */
    public static String of(String title, String timeAxis, Map<String, NavigableMap<Integer, Double>> lines) {
        Plot plot = new Plot(lines.values());
        plot.add(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='-10 0 770 390' font-family='sans-serif' font-size='13'>");
        plot.add("<title>%s</title><rect x='-10' width='770' height='390' fill='white'/>", title);
        plot.add("<text x='%d' y='22' font-weight='bold'>%s</text>", LEFT, title);
        plot.axes(timeAxis);
        int index = 0;
        for (var line : lines.entrySet()) {
            plot.line(index++, line.getKey(), line.getValue());
        }
        return plot.svg + "</svg>\n";
    }

    private void axes(String timeAxis) {
        for (int power = lowestPower; power <= highestPower; power++) {
            add("<path d='M%d %.1fH%d' stroke='#ddd'/>", LEFT, y(power), RIGHT);
            String label = BigDecimal.ONE.scaleByPowerOfTen(power).toPlainString();
            add("<text x='%d' y='%.1f' text-anchor='end'>%s ms</text>", LEFT - 6, y(power) + 4, label);
        }
        for (int second = firstSecond; second <= lastSecond; second++) {
            if (second % 5 == 0) {
                add("<text x='%.1f' y='%d' text-anchor='middle'>%d</text>", x(second), BOTTOM + 18, second);
            }
        }
        add("<path d='M%.1f %dV%d' stroke='#888'/>", x(0), TOP, BOTTOM);
        add("<text x='%d' y='%d' text-anchor='middle'>%s</text>", (LEFT + RIGHT) / 2, BOTTOM + 40, timeAxis);
    }

    private void line(int index, String name, NavigableMap<Integer, Double> millisBySecond) {
        String stroke = STROKES.get(index % STROKES.size());
        String points = millisBySecond.entrySet().stream()
                .map(point -> String.format(
                        Locale.ROOT, "%.1f,%.1f", x(point.getKey() + 0.5), y(Math.log10(point.getValue()))))
                .collect(Collectors.joining(" "));
        add("<polyline points='%s' fill='none' %s/>", points, stroke);
        int left = LEFT + 210 * index;
        add("<path d='M%d 40h24' %s/><text x='%d' y='44'>%s</text>", left, stroke, left + 30, name);
    }

    private double x(double second) {
        return LEFT + (RIGHT - LEFT) * (second - firstSecond) / (lastSecond - firstSecond);
    }

    private double y(double power) {
        return BOTTOM - (BOTTOM - TOP) * (power - lowestPower) / (highestPower - lowestPower);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is no dependency of this module.
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
