package io.evenkeel.benchmarks.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;

/** One section's results, as Markdown: figures, then ratios and targets, then notes. */
public final class Report {
    private final List<String> figures = new ArrayList<>();
    private final List<String> targets = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private boolean failed;
    private boolean keepsLogs;

    /** Runs a step. If it cannot be done, that becomes a row and the section goes on. */
    public <T> Optional<T> attempt(String what, Callable<T> step) {
        try {
            return Optional.of(step.call());
        } catch (Exception e) {
            broke(what, e);
            return Optional.empty();
        }
    }

    /** Adds a row for a step that could not be done. Trials that run side by side may call this. */
    public synchronized void broke(String what, Exception thrown) {
        Throwable cause =
                thrown instanceof ExecutionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        boolean missing = cause instanceof Missing;
        failed |= !missing;
        figures.add(row(what, "0", missing ? "missing: " + cause.getMessage() : "FAILED: " + cause, "", ""));
    }

    public Samples figure(String what, Samples samples) {
        figures.add(row(
                what,
                Integer.toString(samples.count()),
                number(samples.median()),
                number(samples.percentile(95)),
                number(samples.max())));
        return samples;
    }

    /** A ratio or a count that has no target. */
    public void value(String what, double value) {
        targets.add(row(what, number(value), "", ""));
    }

    public void atMost(String what, double value, double limit) {
        target(what, value, "at most " + number(limit), value <= limit);
    }

    public void atLeast(String what, double value, double limit) {
        target(what, value, "at least " + number(limit), value >= limit);
    }

    private void target(String what, double value, String target, boolean met) {
        String verdict = met ? "met" : "**missed**";
        targets.add(row(what, number(value), target, Double.isNaN(value) ? "not measured" : verdict));
    }

    public void note(String text) {
        notes.add(text + "\n\n");
    }

    /** Something happened whose cause only the logs can show. */
    public void keepLogs() {
        keepsLogs = true;
    }

    public boolean needsLogs() {
        return failed || keepsLogs;
    }

    /** Whether a step broke. A missed target or a missing peer is not that. */
    public boolean failed() {
        return failed;
    }

    public String markdown() {
        return table(figures, "Figure", "Trials", "Median", "95th", "Largest")
                + table(targets, "Ratio or count", "Value", "Target", "Verdict")
                + String.join("", notes);
    }

    private static String table(List<String> rows, String... header) {
        return rows.isEmpty()
                ? ""
                : row(header) + "| --- ".repeat(header.length) + "|\n" + String.join("", rows) + "\n";
    }

    private static String row(String... cells) {
        return Arrays.stream(cells)
                .map(cell -> cell.replace("|", "\\|").replace('\n', ' '))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String number(double value) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "-" : "unbounded";
        }
        boolean whole = Math.abs(value) >= 100 || value == Math.rint(value);
        return String.format(Locale.ROOT, whole ? "%,.0f" : "%.3g", value);
    }
}
