package io.evenkeel.cli.trace;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A trace as one row for each time, whatever the shape of its file. */
interface Rows extends Closeable {
    List<String> nodes();

    boolean hasLeaderCost();

    /** Null at the end. */
    @Nullable
    TraceRow next() throws IOException;

    /** The times of the rows given so far. */
    RowOrder order();
}
