package io.evenkeel.internal.ratis.replication;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.junit.jupiter.api.Test;

class ArrivalsTest {
    private final Arrivals arrivals = new Arrivals();

    @Test
    void entrySentTwiceKeepsItsFirstTime() {
        arrive(entry(5, 1), 100);
        arrive(entry(5, 1), 200);

        assertThat(arrivals.take(entry(5, 1))).map(Arrivals.Arrival::nanos).contains(100L);
    }

    @Test
    void rewrittenIndexTakesTheTimeOfItsNewEntry() {
        arrive(entry(5, 1), 100);
        arrive(entry(5, 2), 200);

        assertThat(arrivals.take(entry(5, 2))).map(Arrivals.Arrival::nanos).contains(200L);
    }

    @Test
    void entryNeverInheritsTheTimeOfALostOneAtItsIndex() {
        arrive(entry(5, 1), 100);

        assertThat(arrivals.take(entry(5, 2))).isEmpty();
    }

    private void arrive(LogEntryProto entry, long nanos) {
        arrivals.note(AppendEntriesRequestProto.newBuilder().addEntries(entry).build(), nanos);
    }

    private static LogEntryProto entry(long index, long term) {
        return LogEntryProto.newBuilder().setIndex(index).setTerm(term).build();
    }
}
