package io.evenkeel.cli.simulate;

import io.evenkeel.cli.trace.TraceRow;
import java.util.ArrayList;
import java.util.List;

/** A trace of any length as a bounded number of evenly spaced points. When they run out, neighbours are merged. */
final class DownsampledTrace {
    static final int MAX_POINTS = 2_048;

    private List<PlotPoint> points = new ArrayList<>();
    private long rowsPerPoint = 1;
    private long rows;

    /** {@code leaders} holds the column that leads on this row, for each policy. */
    void add(TraceRow row, double leaderCost, int[] leaders) {
        if (rows == MAX_POINTS * rowsPerPoint) {
            halve();
        }
        if (rows++ % rowsPerPoint == 0) {
            points.add(new PlotPoint(row.time().text(), row.loads().length, leaders.length));
        }
        points.get(points.size() - 1).add(row.loads(), leaderCost, leaders);
    }

    List<PlotPoint> points() {
        return points;
    }

    long rowsPerPoint() {
        return rowsPerPoint;
    }

    private void halve() {
        List<PlotPoint> merged = new ArrayList<>();
        for (int i = 0; i < points.size(); i += 2) {
            points.get(i).absorb(points.get(i + 1));
            merged.add(points.get(i));
        }
        points = merged;
        rowsPerPoint *= 2;
    }
}
