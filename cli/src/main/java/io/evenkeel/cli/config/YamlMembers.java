package io.evenkeel.cli.config;

import io.evenkeel.internal.config.NodeSettings;
import io.evenkeel.state.settings.SettingException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** The member list in YAML: one string, a map from id to address, or a list of strings, pairs or records. */
final class YamlMembers {
    private final Function<Node, String> origin;
    private final StringJoiner list = new StringJoiner(",");

    private YamlMembers(Function<Node, String> origin) {
        this.origin = origin;
    }

    /** The list in its text form. */
    static String read(Node value, Function<Node, String> origin) {
        YamlMembers members = new YamlMembers(origin);
        if (value instanceof SequenceNode items) {
            items.getValue().forEach(members::readItem);
        } else {
            members.readItem(value);
        }
        return members.list.toString();
    }

    private void readItem(Node item) {
        if (!(item instanceof MappingNode mapping)) {
            add(text(item), item);
            return;
        }
        Map<String, String> fields = new HashMap<>();
        for (NodeTuple field : mapping.getValue()) {
            fields.put(text(field.getKeyNode()).toLowerCase(Locale.ROOT), text(field.getValueNode()));
        }
        boolean noRepeats = fields.size() == mapping.getValue().size();
        if (noRepeats && fields.keySet().equals(Set.of("id", "address"))) {
            add(fields.get("id") + "=" + fields.get("address"), item);
        } else if (noRepeats && fields.keySet().equals(Set.of("id", "host", "port"))) {
            add(fields.get("id") + "=" + fields.get("host") + ":" + fields.get("port"), item);
        } else if (fields.containsKey("id")) {
            throw misshapen(item);
        } else {
            mapping.getValue()
                    .forEach(pair -> add(text(pair.getKeyNode()) + "=" + text(pair.getValueNode()), pair.getKeyNode()));
        }
    }

    // Checking the list as it grows blames the line that spoils it, and stops at the first member too many.
    private void add(String member, Node where) {
        list.add(member);
        SourcedSetting.checked(NodeSettings.MEMBERS.key(), list.toString(), origin.apply(where));
    }

    private String text(Node node) {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw misshapen(node);
    }

    private SettingException misshapen(Node node) {
        return new SettingException(origin.apply(node), "members: write each member as `n1: host:7400`");
    }
}
