package io.evenkeel.internal.status;

import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.JobMove;
import io.evenkeel.proto.v1.JobStatus;
import io.evenkeel.state.ClusterView;
import io.evenkeel.state.job.Jobs;
import io.evenkeel.state.log.MoveOutcomes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** One job's part of the history. A record of many jobs names only a few, but each job keeps its own last move. */
public final class JobHistory {
    private JobHistory() {}

    /** Oldest first. */
    public static List<HistoryRecord> of(ClusterView view, String name) {
        if (name.equals(Jobs.DEFAULT)) {
            return view.history().stream()
                    .filter(record -> record.getJobCount() == 0)
                    .toList();
        }
        List<HistoryRecord> records = new ArrayList<>(view.history());
        records.removeIf(record -> !record.getJobsList().contains(name));
        lastMove(view, name).ifPresent(move -> {
            records.removeIf(record -> record.getNumber() == move.getNumber());
            records.add(move);
        });
        records.sort(Comparator.comparingLong(HistoryRecord::getNumber));
        return records;
    }

    /** A named job's last move, as a record of that job alone. Its number is 0 once the shared record has gone. */
    public static Optional<HistoryRecord> lastMove(ClusterView view, String name) {
        JobStatus job = view.jobStatus(name);
        if (!job.hasLastMove()) {
            return Optional.empty();
        }
        JobMove move = job.getLastMove();
        HistoryRecord.Builder record = view.history().stream()
                .filter(shared -> shared.getJobCount() > 0 && shared.getToken() == job.getToken() && granted(shared))
                .max(Comparator.comparing(shared -> shared.getJobsList().contains(name)))
                .map(HistoryRecord::toBuilder)
                .orElseGet(() -> HistoryRecord.newBuilder().setOutcome(MoveOutcomes.COMPLETED))
                .setTimeMillis(move.getTimeMillis())
                .clearFrom()
                .setTo(move.getTo())
                .setReason(move.getReason())
                .setExplanation(move.getExplanation())
                .setToken(job.getToken())
                .setJobCount(1)
                .clearJobs()
                .addJobs(name);
        return Optional.of((move.hasFrom() ? record.setFrom(move.getFrom()) : record).build());
    }

    private static boolean granted(HistoryRecord record) {
        return record.getOutcome().equals(MoveOutcomes.COMPLETED)
                || record.getOutcome().equals(MoveOutcomes.EXPIRED);
    }
}
