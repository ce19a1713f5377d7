package io.evenkeel.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the reference in docs/configuration.md to the declarations. With -Ddocs.update, it rewrites it first. */
class SettingsReferenceTest {
    private static final Path PAGE = Path.of("../docs/configuration.md");
    private static final String MARK = "<!-- Generated from here on. -->\n";

    @Test
    void thePageListsEverySettingAsItIsDeclared() throws IOException {
        String page = Files.readString(PAGE).replace("\r\n", "\n");
        assertThat(page).contains(MARK);
        String current = page.substring(0, page.indexOf(MARK))
                + MARK
                + table("Each node's own", NodeSettings.OWN)
                + table("Replicated", PolicySettings.ALL);
        if (Boolean.getBoolean("docs.update")) {
            Files.writeString(PAGE, current);
        } else {
            assertThat(page)
                    .withFailMessage("docs/configuration.md is stale; its Reference section says how to regenerate it")
                    .isEqualTo(current);
        }
    }

    private static String table(String heading, List<Setting<?>> settings) {
        StringBuilder table = new StringBuilder("\n### " + heading + "\n\n");
        table.append("| Key | Default | Values | Meaning |\n| --- | --- | --- | --- |\n");
        for (Setting<?> setting : settings) {
            table.append("| `%s` | %s | %s | %s |\n"
                    .formatted(
                            setting.isFamily() ? setting.key() + "<signal>" : setting.key(),
                            setting.defaultText() == null ? "none" : "`" + setting.defaultText() + "`",
                            setting.range(),
                            setting.help().replace("|", "\\|")));
        }
        return table.toString();
    }
}
