package io.evenkeel.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.evenkeel.proto.internal.Command;
import io.evenkeel.proto.internal.Outcome;
import io.evenkeel.proto.internal.SetMode;
import io.evenkeel.proto.internal.SetSettings;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class AgreedSettingsTest {
    private final Log log = Log.led(3);

    @Test
    void rollingDeploymentTakesEffectWithTheMajority() {
        declare("n1", "policy.cycle", "500ms");
        assertThat(log.status().getSettingsMap()).containsEntry("policy.cycle", "1s");
        assertThat(log.member("n1").getDisagreesMap()).containsExactly(entry("policy.cycle", "500ms"));

        declare("n2", "policy.cycle", "0.5 s");
        assertThat(log.status().getSettingsMap()).containsEntry("policy.cycle", "500ms");
        assertThat(log.member("n1").getDisagreesMap()).isEmpty();
        assertThat(log.member("n3").getDisagreesMap()).containsExactly(entry("policy.cycle", "1s"));
    }

    @Test
    void operatorsChangeOutlivesRestartsButNotANewDeclaration() {
        log.set("policy.window", "20");
        declare("n1", "policy.name", "steady");
        declare("n2", "policy.name", "steady");
        assertThat(log.status().getSettingsMap()).containsEntry("policy.window", "20");
        assertThat(log.member("n1").getDisagreesMap()).isEmpty();

        declare("n1", "policy.name", "score");
        declare("n2", "policy.name", "score");
        assertThat(log.status().getSettingsMap())
                .containsEntry("policy.window", "10")
                .containsEntry("policy.name", "score");
    }

    @Test
    void firstTryThatArrivesLateDoesNotUndoANewerChange() {
        for (Supplier<Command.Builder> change : List.<Supplier<Command.Builder>>of(
                () -> Command.newBuilder()
                        .setSetSettings(SetSettings.newBuilder()
                                .putSettings("policy.window", "20")
                                .setRevision(log.nextRevision())),
                () -> Command.newBuilder()
                        .setSetMode(SetMode.newBuilder().setAdvise(true).setRevision(log.nextRevision())))) {
            Command.Builder sentThrice = change.get();
            Log.accepted(log.apply(sentThrice));
            Log.accepted(log.apply(sentThrice));
            log.set("policy.window", "30").advise(false);

            assertThat(log.apply(sentThrice).getCode()).isEqualTo(Outcome.Code.CONFLICT);
            assertThat(log.status().getSettingsMap()).containsEntry("policy.window", "30");
            assertThat(log.status().getMode()).isEqualTo("auto");
        }
    }

    @Test
    void oneBadValueRefusesTheWholeChange() {
        Outcome outcome = log.apply(Map.of("policy.name", "score", "policy.capacity.low", "80"));
        assertThat(outcome.getCode()).isEqualTo(Outcome.Code.INVALID);
        assertThat(outcome.getMessage()).isEqualTo("policy.capacity.low: must be below policy.capacity.high");
        assertThat(log.status().getPolicy()).isEqualTo("steady");
    }

    @Test
    void nodesThatDeclareUnknownSettingsMayStillLead() {
        declare("n1", "policy.from-the-future", "1");
        declare("n2", "policy.from-the-future", "1");
        assertThat(log.view().ranking()).hasSize(3);
        assertThat(log.status().getWarningsList()).hasSize(2).allMatch(text -> text.contains("policy.from-the-future"));
    }

    @Test
    void newPolicyWarmsUpBeforeItMovesAnything() {
        log.advise(true);
        log.cycles(50, 95, 10, 10);
        log.set("policy.name", "threshold").advise(false);
        assertThat(log.cyclesToMove(95, 10, 10)).isEqualTo(7);
    }

    @Test
    void samePolicyKeepsItsAveragesThroughAChange() {
        log.cycles(20, 40, 10, 10);
        log.set("policy.window", "3");
        assertThat(log.member("n1").getAverage()).isEqualTo(40);
    }

    private void declare(String id, String key, String value) {
        log.declare(id, profile -> profile.putSettings(key, value));
    }
}
