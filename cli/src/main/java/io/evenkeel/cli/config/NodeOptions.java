package io.evenkeel.cli.config;

import io.evenkeel.cli.terminal.Assignments;
import io.evenkeel.internal.config.NodeConfig;
import io.evenkeel.internal.config.NodeSettings;
import io.evenkeel.state.settings.Setting;
import io.evenkeel.state.settings.SettingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that runs a node. */
public final class NodeOptions {
    @Option(names = "--config", paramLabel = "FILE", description = "A YAML file of settings.")
    private @Nullable Path config;

    @Option(names = "--id", paramLabel = "ID", description = "This node's name in the member list.")
    private @Nullable String id;

    @Option(
            names = "--members",
            paramLabel = "LIST",
            description = "Each member's id and address, as in n1=10.0.0.1:7400,n2=10.0.0.2:7400.")
    private @Nullable String members;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Where this node keeps its log and identity.")
    private @Nullable String dataDir;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "Any setting; may be repeated. Flags outrank EVENKEEL_* variables, which outrank the file.")
    private List<String> assignments = new ArrayList<>();

    /**
     * The node's settings, checked one by one and together.
     *
     * @throws SettingException whose message names the file and line, or the variable, that is at fault
     */
    public Map<String, String> resolve(Map<String, String> environment) {
        Map<String, SourcedSetting> winners = new TreeMap<>();
        for (List<SourcedSetting> layer : List.of(fromFile(environment), Environment.read(environment), fromFlags())) {
            layer.forEach(setting -> winners.put(setting.key(), setting));
        }
        Map<String, String> values = new TreeMap<>(Map.of(NodeSettings.HTTP_BIND.key(), "127.0.0.1"));
        winners.forEach((key, setting) -> values.put(key, setting.value()));
        for (Setting<?> required : List.of(NodeSettings.ID, NodeSettings.MEMBERS, NodeSettings.DATA_DIR)) {
            boolean isDiscovered =
                    values.containsKey(NodeSettings.DISCOVERY_DNS.key()) && !required.equals(NodeSettings.DATA_DIR);
            if (!values.containsKey(required.key()) && !isDiscovered) {
                throw new SettingException(
                        required.key(), "is required; give --" + required.key() + ", or set it in a --config file");
            }
        }
        try {
            NodeConfig.of(values);
        } catch (SettingException e) {
            SourcedSetting culprit = winners.get(e.key());
            throw culprit == null ? e : culprit.blame(e);
        }
        return values;
    }

    private List<SourcedSetting> fromFile(Map<String, String> environment) {
        if (config != null) {
            return YamlFile.read(config);
        }
        String named = environment.getOrDefault(Environment.CONFIG, "");
        return named.isBlank() ? List.of() : YamlFile.read(Path.of(named));
    }

    private List<SourcedSetting> fromFlags() {
        List<SourcedSetting> flags = new ArrayList<>();
        addFlag(flags, NodeSettings.ID, id);
        addFlag(flags, NodeSettings.MEMBERS, members);
        addFlag(flags, NodeSettings.DATA_DIR, dataDir);
        Assignments.parse(assignments).forEach((key, value) -> flags.add(SourcedSetting.checked(key, value, "")));
        return flags;
    }

    private static void addFlag(List<SourcedSetting> flags, Setting<?> setting, @Nullable String value) {
        if (value != null) {
            flags.add(SourcedSetting.checked(setting.key(), value, ""));
        }
    }
}
