package io.evenkeel.cli.cluster;

import io.evenkeel.cli.terminal.Assignments;
import io.evenkeel.cli.terminal.Table;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.internal.http.Json;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.SetSettingsRequest;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "settings",
        description = "Show or change the settings that the whole cluster shares.",
        footer = {"%nExamples:", "  evenkeel settings", "  evenkeel settings set policy.name=score policy.cycle=2s"})
public final class SettingsCommand extends ClusterCommand {

    public SettingsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws InterruptedException {
        ClusterStatus status = foundedStatus();
        Map<String, String> defaults = PolicySettings.defaults().effective();
        Table table = new Table("SETTING", "VALUE", "DEFAULT");
        settingsOf(status).forEach((key, value) -> {
            String usual = defaults.getOrDefault(key, value);
            table.add(key, value, usual.equals(value) ? "" : usual);
        });
        print(new Json().with("settings", settingsOf(status)), table.lines());
        StatusText.disagreements(status).forEach(terminal::note);
        return 0;
    }

    @Command(
            name = "set",
            description = "Change all of these settings, or none.",
            footer = {"%nExample:", "  evenkeel settings set policy.name=score policy.cycle=2s"})
    void set(@Parameters(arity = "1..*", paramLabel = "KEY=VALUE") List<String> assignments)
            throws InterruptedException {
        SetSettingsRequest request = SetSettingsRequest.newBuilder()
                .putAllSettings(Assignments.parse(assignments))
                .build();
        Map<String, String> settings = settingsOf(change(admin -> admin.setSettings(request), "settings"));
        List<String> changed =
                request.getSettingsMap().keySet().stream().map(Settings::keyFor).toList();
        print(
                new Json().with("settings", settings),
                settings.entrySet().stream()
                        .filter(setting -> changed.contains(setting.getKey()))
                        .map(Object::toString)
                        .toList());
    }

    private static Map<String, String> settingsOf(ClusterStatus status) {
        return new TreeMap<>(status.getSettingsMap());
    }
}
