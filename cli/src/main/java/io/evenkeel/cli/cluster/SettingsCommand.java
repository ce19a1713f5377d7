package io.evenkeel.cli.cluster;

import com.google.gson.JsonObject;
import io.evenkeel.cli.terminal.Assignments;
import io.evenkeel.cli.terminal.Table;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.proto.v1.ClusterStatus;
import io.evenkeel.proto.v1.SetSettingsRequest;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "settings",
        description = "Show or change the settings that the whole cluster shares.",
        footer = {"%nExamples:", "  evenkeel settings", "  evenkeel settings set policy.name=score policy.cycle=2s"})
public final class SettingsCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private ClusterOptions options = new ClusterOptions();

    public SettingsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        try (AdminClient cluster = options.connect()) {
            ClusterStatus status = StatusCheck.requireFounded(cluster.status(), terminal);
            if (options.wantsJson()) {
                printJson(status);
            } else {
                printTable(status);
            }
        }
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
        try (AdminClient cluster = options.connect()) {
            ClusterStatus status = cluster.change(admin -> admin.setSettings(request), "settings");
            if (options.wantsJson()) {
                printJson(status);
            } else {
                new TreeMap<>(status.getSettingsMap()).forEach((key, value) -> {
                    if (names(request.getSettingsMap().keySet(), key)) {
                        terminal.print(key + "=" + value);
                    }
                });
            }
        }
    }

    private static boolean names(Set<String> typed, String key) {
        return typed.stream().anyMatch(spelling -> Settings.keyFor(spelling).equals(key));
    }

    private void printJson(ClusterStatus status) {
        JsonObject settings = new JsonObject();
        new TreeMap<>(status.getSettingsMap()).forEach(settings::addProperty);
        JsonObject json = new JsonObject();
        json.add("settings", settings);
        terminal.printJson(json.toString());
    }

    private void printTable(ClusterStatus status) {
        Map<String, String> defaults = PolicySettings.defaults().effective();
        Table table = new Table("SETTING", "VALUE", "DEFAULT");
        new TreeMap<>(status.getSettingsMap()).forEach((key, value) -> {
            String usual = defaults.getOrDefault(key, value);
            table.add(key, value, usual.equals(value) ? "" : usual);
        });
        terminal.print(table.lines());
        StatusText.disagreements(status).forEach(terminal::note);
    }
}
