package io.evenkeel.cli.trace;

import io.evenkeel.cli.trace.SeriesSpool.Sample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Joins each node's samples by time. Nodes are seldom scraped at the same instant, so a row begins with the earliest
 * sample, and takes each other node's until one of them is due again.
 */
final class JoinedRows implements Rows {
    private final class Cursor {
        final SeriesSpool spool;

        @Nullable
        Sample head;

        @Nullable
        Sample following;

        double stepSeconds = Double.POSITIVE_INFINITY;

        Cursor(SeriesSpool spool) throws IOException {
            this.spool = spool;
            spool.rewind();
            following = spool.next();
            advance();
        }

        void advance() throws IOException {
            head = following;
            following = spool.next();
            if (following != null) {
                stepSeconds = secondsOf(following) - secondsOf(head);
            }
        }
    }

    private final List<String> nodes;
    private final boolean hasLeaderCost;
    private final boolean byOtherReading;
    private final Consumer<String> notes;
    private final List<Cursor> cursors = new ArrayList<>();
    private final RowOrder order = new RowOrder();
    private boolean notedSpread;

    /** @param spools one for each node, and then perhaps one for the cost of leading */
    JoinedRows(
            List<String> nodes,
            List<SeriesSpool> spools,
            boolean hasLeaderCost,
            boolean byOtherReading,
            Consumer<String> notes)
            throws IOException {
        this.nodes = nodes;
        this.hasLeaderCost = hasLeaderCost;
        this.byOtherReading = byOtherReading;
        this.notes = notes;
        for (SeriesSpool spool : spools) {
            cursors.add(new Cursor(spool));
        }
    }

    @Override
    public List<String> nodes() {
        return nodes;
    }

    @Override
    public boolean hasLeaderCost() {
        return hasLeaderCost;
    }

    @Override
    public @Nullable TraceRow next() throws IOException {
        List<Cursor> byTime = new ArrayList<>(cursors);
        byTime.sort(Comparator.comparingDouble(cursor -> secondsOf(cursor.head)));
        Sample first = byTime.isEmpty() ? null : byTime.get(0).head;
        if (first == null) {
            return null;
        }
        double start = secondsOf(first);
        double end = Double.POSITIVE_INFINITY;
        double[] loads = new double[nodes.size()];
        Arrays.fill(loads, Double.NaN);
        double leaderCost = Double.NaN;
        for (Cursor cursor : byTime) {
            Sample sample = cursor.head;
            double late = secondsOf(sample) - start;
            if (sample == null || (late > 0 && (secondsOf(sample) >= end || late >= cursor.stepSeconds))) {
                continue;
            }
            if (late > 0 && !notedSpread) {
                notedSpread = true;
                notes.accept("nodes are sampled at different times, so a row holds the next sample of each, as with "
                        + first.time().text() + " and " + sample.time().text());
            }
            int node = cursors.indexOf(cursor);
            if (node < loads.length) {
                loads[node] = sample.load();
            }
            leaderCost = Double.isNaN(leaderCost) ? sample.leaderCost() : leaderCost;
            end = Math.min(end, secondsOf(cursor.following));
            cursor.advance();
        }
        order.next(new RowTime(first.time().text(), start, start, 0));
        return new TraceRow(first.time(), loads, leaderCost);
    }

    @Override
    public RowOrder order() {
        return order;
    }

    @Override
    public void close() throws IOException {
        for (Cursor cursor : cursors) {
            cursor.spool.close();
        }
    }

    private double secondsOf(@Nullable Sample sample) {
        return sample == null
                ? Double.POSITIVE_INFINITY
                : sample.setBackSeconds() + sample.time().reading(byOtherReading);
    }
}
