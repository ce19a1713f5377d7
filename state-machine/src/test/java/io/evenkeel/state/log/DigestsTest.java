package io.evenkeel.state.log;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import io.evenkeel.proto.v1.HistoryRecord;
import io.evenkeel.proto.v1.MemberFigures;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DigestsTest {
    @Test
    void orderInWhichAMapIsWrittenMakesNoDifference() {
        HistoryRecord one = record().putFigures("a", 1).putFigures("b", 2).build();
        HistoryRecord other = record().putFigures("b", 2).putFigures("a", 1).build();

        assertThat(one.toByteString()).isNotEqualTo(other.toByteString());
        assertThat(hash(one)).isEqualTo(hash(other));
    }

    @Test
    void everyOtherDifferenceDoes() {
        Stream<HistoryRecord.Builder> records = Stream.of(
                record(),
                record().setFrom(""),
                record().setFrom("a"),
                record().setTo("a"),
                record().setNumber(1).setCycle(2),
                record().setNumber(2).setCycle(1),
                record().setGapMillis(0.0),
                record().setGapMillis(-0.0),
                record().addJobs("a").addJobs("b"),
                record().addJobs("b").addJobs("a"),
                record().addJobs("ab"),
                record().addJobs("ab\0"),
                record().putFigures("a", 1).putFigures("b", 2),
                record().putFigures("a", 2).putFigures("b", 1),
                record().addMembers(MemberFigures.getDefaultInstance()),
                record().addMembers(MemberFigures.newBuilder().setAverage(1)),
                record().addMembers(MemberFigures.newBuilder().setAverage(Math.nextUp(1.0))));

        assertThat(records.map(record -> hash(record.build()))).doesNotHaveDuplicates();
    }

    @Test
    void earlierHashIsCarriedOn() {
        HistoryRecord record = record().build();

        assertThat(Digests.hash(new byte[] {1}, record)).isNotEqualTo(Digests.hash(new byte[] {2}, record));
    }

    private static HistoryRecord.Builder record() {
        return HistoryRecord.newBuilder();
    }

    private static String hash(Message message) {
        return HexFormat.of().formatHex(Digests.hash(new byte[0], message));
    }
}
