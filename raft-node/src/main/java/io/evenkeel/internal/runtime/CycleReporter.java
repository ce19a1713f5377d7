package io.evenkeel.internal.runtime;

import io.evenkeel.CapacityAdvice;
import io.evenkeel.internal.metrics.NodeMetrics;
import io.evenkeel.internal.status.LocalView;
import io.evenkeel.internal.threads.Threads;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.HistoryRecord;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Passes on what the metrics and the listeners have not yet heard. It has a thread of its own, because the host's
 * registry calls the host's listeners.
 */
final class CycleReporter implements AutoCloseable {
    private final ThreadPoolExecutor thread;
    private final LocalView view;
    private final NodeMetrics metrics;
    private final Consumer<CapacityAdvice> listeners;
    private String advice = "none";
    private long recordsSeen = -1;
    private long cycleSeen;

    CycleReporter(LocalView view, NodeMetrics metrics, Consumer<CapacityAdvice> listeners, Threads threads) {
        this.thread = new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(1),
                threads.factory("reports"),
                new ThreadPoolExecutor.DiscardPolicy());
        this.view = view;
        this.metrics = metrics;
        this.listeners = listeners;
        view.onEntry(this::changed);
        // The next entry may be a whole round away.
        view.onHealthChange(this::changed);
    }

    private void changed() {
        thread.execute(this::report);
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private void report() {
        reportCycles();
        if (view.state().isInTouch(System.nanoTime())) {
            metrics.statusChanged();
            reportGaps(view.cluster().history());
            reportAdvice(view.cluster().status().getCapacity());
        }
    }

    private void reportCycles() {
        Optional<ClusterStatus> next = view.cycles().after(cycleSeen);
        while (next.isPresent()) {
            metrics.recentLoad().add(next.get());
            cycleSeen = next.get().getCycle();
            next = view.cycles().after(cycleSeen);
        }
    }

    private void reportGaps(List<HistoryRecord> history) {
        if (recordsSeen < 0) {
            recordsSeen =
                    history.isEmpty() ? 0 : history.get(history.size() - 1).getNumber();
        }
        for (HistoryRecord record : history) {
            if (record.getNumber() > recordsSeen && record.hasGapMillis()) {
                recordsSeen = record.getNumber();
                metrics.gapWas((long) (record.getGapMillis() * 1e6));
            }
        }
    }

    private void reportAdvice(io.evenkeel.proto.v1.CapacityAdvice capacity) {
        String action = capacity.getAction().isEmpty() ? "none" : capacity.getAction();
        String gist = action.equals("none") ? action : action + capacity.getRecommendedNodes();
        if (!gist.equals(advice)) {
            advice = gist;
            listeners.accept(new CapacityAdvice(
                    CapacityAdvice.Action.valueOf(action.toUpperCase(Locale.ROOT)),
                    capacity.getNodes(),
                    capacity.getRecommendedNodes(),
                    capacity.hasLevel() ? OptionalDouble.of(capacity.getLevel()) : OptionalDouble.empty(),
                    capacity.getExplanation()));
        }
    }
}
