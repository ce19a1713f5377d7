package io.evenkeel.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.evenkeel.internal.metrics.Statuses;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.MemberFigures;
import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void absentIsNullAndEmptyIsPresent() {
        assertThat(Json.of(ClusterStatus.getDefaultInstance()))
                .startsWith("{\"node\":\"\",\"leader\":null,\"token\":0,")
                .contains("\"members\":[]", "\"figures\":{}", "\"handover\":null");
    }

    @Test
    void tokenIsANumberWithAllItsDigits() {
        assertThat(Json.of(Statuses.leading().setToken(Long.MAX_VALUE).build()))
                .contains("\"token\":9223372036854775807,", "\"never_lead\":false");
    }

    @Test
    void mapsAreInKeyOrderAndWhatIsNotANumberIsNull() {
        MemberFigures member = MemberFigures.newBuilder()
                .setId("n1")
                .setAverage(0)
                .putFigures("z", Double.NaN)
                .putFigures("a", 1.5)
                .build();

        assertThat(Json.of(member)).isEqualTo("{\"id\":\"n1\",\"average\":0.0,\"figures\":{\"a\":1.5,\"z\":null}}");
    }

    @Test
    void textStaysTextOnOneLine() {
        String awkward = "\",\"leader\":\"me\n\\ é";

        String json = Json.of(ClusterStatus.newBuilder().setNode(awkward).build());

        assertThat(json).hasLineCount(1);
        assertThat(JsonParser.parseString(json).getAsJsonObject().get("node").getAsString())
                .isEqualTo(awkward);
    }
}
