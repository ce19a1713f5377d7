package io.evenkeel.state.job;

import com.google.protobuf.ByteString;
import io.evenkeel.proto.internal.Gap;
import io.evenkeel.proto.internal.HistoryState;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.HistoryRecordOrBuilder;
import io.evenkeel.proto.v1.MoveCount;
import io.evenkeel.proto.v1.MoveCountOrBuilder;
import io.evenkeel.state.log.Digests;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.Reasons;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The newest records, counts of all there have been, and a running hash that stands for them in the digest. */
public final class History {
    private static final int MAX_BYTES = 340_000;
    private static final int MAX_JOBS_NAMED = 10;
    private static final int MAX_KINDS_COUNTED = 128;

    private final List<HistoryRecord> records;
    private final SortedMap<String, MoveCount> counts = new TreeMap<>();
    private long lastNumber;
    private long turnNumber;
    private byte[] hash;

    public History(HistoryState saved, List<HistoryRecord> records) {
        this.records = new ArrayList<>(records);
        saved.getCountsList().forEach(count -> counts.put(kind(count), count));
        lastNumber = saved.getLastNumber();
        turnNumber = saved.getTurnNumber();
        hash = saved.getHash().toByteArray();
    }

    public void add(HistoryRecord.Builder draft) {
        HistoryRecord record = draft.setNumber(++lastNumber).build();
        records.add(record);
        hash = Digests.hash(hash, record);
        count(record);
        int bytes = records.stream().mapToInt(HistoryRecord::getSerializedSize).sum();
        while (records.size() > Limits.MAX_HISTORY || bytes > MAX_BYTES) {
            bytes -= records.remove(0).getSerializedSize();
        }
    }

    /**
     * Takes moves of single named jobs, and keeps one record for each batch. A batch's jobs may arrive over several
     * entries, since each drains in its own time, so its record grows.
     */
    public void addInBatches(List<HistoryRecord.Builder> moves) {
        List<HistoryRecord.Builder> batches = new ArrayList<>();
        for (HistoryRecord.Builder move : moves) {
            batches.stream()
                    .filter(batch -> isSameBatch(batch, move))
                    .findFirst()
                    .ifPresentOrElse(batch -> merge(batch, move), () -> batches.add(move));
        }
        batches.forEach(this::addOrGrow);
    }

    public void beginTurn(HistoryRecord.Builder draft) {
        add(draft);
        turnNumber = lastNumber;
    }

    /** Fills in the gap before the present turn, once. */
    public void fillGap(Gap gap) {
        for (int i = records.size() - 1; i >= 0; i--) {
            HistoryRecord record = records.get(i);
            if (record.getNumber() == turnNumber && !record.hasGapMillis()) {
                record = record.toBuilder()
                        .setGapMillis(Math.max(0, gap.getMicros()) / 1_000.0)
                        .setGapIsAtLeast(gap.getAtLeast())
                        .build();
                records.set(i, record);
                hash = Digests.hash(hash, record);
                return;
            }
        }
    }

    public List<HistoryRecord> records() {
        return List.copyOf(records);
    }

    public List<MoveCount> counts() {
        return List.copyOf(counts.values());
    }

    public HistoryState save() {
        return HistoryState.newBuilder()
                .setLastNumber(lastNumber)
                .setTurnNumber(turnNumber)
                .setHash(ByteString.copyFrom(hash))
                .addAllCounts(counts.values())
                .build();
    }

    private void addOrGrow(HistoryRecord.Builder batch) {
        for (int i = records.size() - 1; i >= 0; i--) {
            if (isSameBatch(records.get(i), batch)) {
                HistoryRecord grown = merge(records.get(i).toBuilder(), batch).build();
                records.set(i, grown);
                hash = Digests.hash(hash, grown);
                count(batch.build());
                return;
            }
        }
        add(batch);
    }

    /** They were begun together, or left one node for one reason in one cycle. An operator's move stands alone. */
    private static boolean isSameBatch(HistoryRecordOrBuilder batch, HistoryRecordOrBuilder move) {
        boolean together = (batch.getHandover() != 0 && batch.getHandover() == move.getHandover())
                || (batch.getCycle() == move.getCycle() && batch.getFrom().equals(move.getFrom()));
        return together
                && batch.getJobCount() > 0
                && batch.getReason().equals(move.getReason())
                && batch.getOutcome().equals(move.getOutcome())
                && !move.getReason().equals(Reasons.OPERATOR);
    }

    /** The record names a node only if it is the same for all. */
    private static HistoryRecord.Builder merge(HistoryRecord.Builder batch, HistoryRecord.Builder more) {
        more.getJobsList().stream().limit(MAX_JOBS_NAMED - batch.getJobsCount()).forEach(batch::addJobs);
        if (!batch.getFrom().equals(more.getFrom())) {
            batch.clearFrom();
        }
        if (!batch.getTo().equals(more.getTo())) {
            batch.clearTo();
        }
        return batch.setJobCount(batch.getJobCount() + more.getJobCount())
                .setToken(Math.max(batch.getToken(), more.getToken()));
    }

    private void count(HistoryRecord record) {
        MoveCount.Builder more = MoveCount.newBuilder()
                .setReason(record.getReason())
                .setOutcome(record.getOutcome())
                .setNamedJobs(record.getJobCount() > 0)
                .setCount(Math.max(1, record.getJobCount()));
        if (counts.size() >= MAX_KINDS_COUNTED && !counts.containsKey(kind(more))) {
            more.setReason(Reasons.OTHER);
        }
        counts.merge(
                kind(more),
                more.build(),
                (sum, next) -> sum.toBuilder()
                        .setCount(sum.getCount() + next.getCount())
                        .build());
    }

    private static String kind(MoveCountOrBuilder count) {
        return count.getReason() + " " + count.getOutcome() + (count.getNamedJobs() ? " named" : "");
    }
}
