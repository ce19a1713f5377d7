package io.evenkeel.cli.simulate;

import io.evenkeel.cli.trace.TraceRow;
import java.util.ArrayList;
import java.util.List;

/** A trace of any length as a bounded number of equal spans. When they run out, neighbours are merged. */
final class DownsampledTrace {
    static final int MAX_SPANS = 2_048;

    private List<Span> spans = new ArrayList<>();
    private long rowsPerSpan = 1;
    private long rows;

    /** {@code leaders} holds the column that leads on this row, for each policy. */
    void add(TraceRow row, double leaderCost, int[] leaders) {
        if (rows == MAX_SPANS * rowsPerSpan) {
            halve();
        }
        if (rows++ % rowsPerSpan == 0) {
            spans.add(new Span(row.time().text(), row.loads().length, leaders.length));
        }
        spans.get(spans.size() - 1).add(row.loads(), leaderCost, leaders);
    }

    List<Span> spans() {
        return spans;
    }

    long rowsPerSpan() {
        return rowsPerSpan;
    }

    private void halve() {
        List<Span> merged = new ArrayList<>();
        for (int i = 0; i < spans.size(); i += 2) {
            spans.get(i).absorb(spans.get(i + 1));
            merged.add(spans.get(i));
        }
        spans = merged;
        rowsPerSpan *= 2;
    }
}
