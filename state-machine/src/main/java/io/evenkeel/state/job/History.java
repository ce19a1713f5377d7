package io.evenkeel.state.job;

import com.google.protobuf.ByteString;
import io.evenkeel.proto.internal.Gap;
import io.evenkeel.proto.internal.HistoryState;
import io.evenkeel.proto.v1.HistoryRecord;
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
