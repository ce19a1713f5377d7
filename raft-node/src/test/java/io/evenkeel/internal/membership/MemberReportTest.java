package io.evenkeel.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.TextFormat;
import io.evenkeel.proto.internal.Notice;
import io.evenkeel.proto.v1.ClusterStatus;
import org.junit.jupiter.api.Test;

class MemberReportTest {
    @Test
    void onlyMembersThatAreUpCountTowardTheMajority() throws Exception {
        ClusterStatus.Builder status = TextFormat.parse("""
                members [{ id: "n1" }, { id: "n2" }, { id: "n3" }, { id: "n4" }, { id: "n5" }, { id: "n6" }, { id: "n7" }]
                """, ClusterStatus.class).toBuilder();

        MemberReport.addTo(status, TextFormat.parse("""
                absentees { peer { id: "n2" } leaving: true }
                absentees { peer { id: "n3" } silent_millis: 5000 }
                absentees { peer { id: "dropped" } silent_millis: 5000 }
                applicants { peer { id: "n8" address: "h:7400" } invited: true }
                applicants { peer { id: "n9" address: "i:7400" } objection: "n1 cannot reach it" }
                """, Notice.class));

        assertThat(status.build()).isEqualTo(TextFormat.parse("""
                members [{ id: "n1" }, { id: "n2" absence: "leaving" }, { id: "n3" absence: "silent" }]
                members [{ id: "n4" }, { id: "n5" }, { id: "n6" }, { id: "n7" }]
                joining { id: "n8" address: "h:7400" }
                joining { id: "n9" address: "i:7400" why: "n1 cannot reach it" }
                failures_tolerated: 1
                """, ClusterStatus.class));
    }
}
