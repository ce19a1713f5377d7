package io.evenkeel.state.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.state.settings.SettingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PolicySettingsTest {
    @Test
    void defaultsAreConsistentAndRaiseNoWarning() {
        PolicySettings.check(PolicySettings.defaults());
        assertThat(PolicySettings.warnings(PolicySettings.defaults())).isEmpty();
    }

    @Test
    void guardPeriodMustOutlastACycleOnlyUnderOnChange() {
        PolicySettings.check(PolicySettings.defaults().with(Map.of("policy.cycle", "15s")));
        assertThatThrownBy(() -> PolicySettings.check(
                        PolicySettings.defaults().with(Map.of("policy.cycle", "15s", "policy.trigger", "on-change"))))
                .isInstanceOf(SettingException.class)
                .hasMessage("policy.guard-period: must be longer than policy.cycle, which is 15s");
    }

    @Test
    void manualNamesEverySetting() throws IOException {
        String page = Files.readString(Path.of("../docs/policies.md"));
        assertThat(PolicySettings.ALL).allSatisfy(setting -> assertThat(page).contains("`" + setting.key() + "`"));
    }
}
