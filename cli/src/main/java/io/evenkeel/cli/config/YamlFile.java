package io.evenkeel.cli.config;

import io.evenkeel.internal.config.NodeSettings;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.settings.SettingException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Settings from a YAML file, with nested or dotted keys. Values are taken as written, so YAML's own guesses at types
 * never turn the id {@code no} into false or {@code 010} into 8, and no tag builds an object.
 */
final class YamlFile {
    private static final int MAX_BYTES = 256 * 1024;
    private static final int MAX_DEPTH = 8;
    private static final int MAX_ALIASES = 16;
    private static final int MAX_KEYS = 1000;

    private final Path file;
    private final Map<String, SourcedSetting> settings = new LinkedHashMap<>();
    private int keysSeen;

    private YamlFile(Path file) {
        this.file = file;
    }

    /** Throws a SettingException that names the file and, where there is one, the line and the key. */
    static List<SourcedSetting> read(Path file) {
        YamlFile yaml = new YamlFile(file);
        LoaderOptions limits = new LoaderOptions();
        limits.setNestingDepthLimit(MAX_DEPTH);
        limits.setMaxAliasesForCollections(MAX_ALIASES);
        try {
            new Yaml(limits).composeAll(new StringReader(yaml.text())).forEach(yaml::readDocument);
        } catch (MarkedYAMLException e) {
            throw yaml.syntaxError(e);
        } catch (YAMLException e) {
            throw new SettingException(file.toString(), "not valid YAML: " + e.getMessage());
        }
        return List.copyOf(yaml.settings.values());
    }

    private String text() {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new SettingException(file.toString(), "is larger than " + MAX_BYTES / 1024 + " KB");
            }
            StringWriter text = new StringWriter();
            new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
            // Text copied from a web page has no-break spaces, which look like spaces and are not to YAML.
            return text.toString().replace('\u00a0', ' ');
        } catch (CharacterCodingException e) {
            throw new SettingException(file.toString(), "is not UTF-8 text");
        } catch (NoSuchFileException e) {
            throw new SettingException(file.toString(), "no such file");
        } catch (AccessDeniedException e) {
            throw new SettingException(file.toString(), "is not readable by this user");
        } catch (IOException e) {
            throw new SettingException(file.toString(), "cannot be read: " + e.getMessage());
        }
    }

    private void readDocument(Node document) {
        if (document instanceof MappingNode mapping) {
            readSection("", mapping, 0);
        } else if (!isEmpty(document)) {
            throw new SettingException(
                    origin(document), "expected lines of `key: value`, with a space after the colon");
        }
    }

    // The parser bounds the text's depth and aliases. What an alias expands to is bounded here.
    private void readSection(String prefix, MappingNode section, int depth) {
        if (depth > MAX_DEPTH) {
            throw new SettingException(origin(section), "nested more than " + MAX_DEPTH + " deep");
        }
        for (NodeTuple entry : section.getValue()) {
            String origin = origin(entry.getKeyNode());
            if (++keysSeen > MAX_KEYS) {
                throw new SettingException(origin, "more than " + MAX_KEYS + " keys");
            }
            if (!(entry.getKeyNode() instanceof ScalarNode name)) {
                throw new SettingException(origin, "a key must be plain text");
            }
            String key = prefix + name.getValue();
            if (key.equalsIgnoreCase("evenkeel") && entry.getValueNode() instanceof MappingNode all) {
                readSection("", all, depth + 1);
            } else {
                readEntry(key, entry.getValueNode(), origin, depth);
            }
        }
    }

    private void readEntry(String spelling, Node value, String origin, int depth) {
        String key = KeySpellings.find(spelling).orElse(null);
        if (key != null && key.equals(NodeSettings.MEMBERS.key())) {
            add(SourcedSetting.checked(key, YamlMembers.read(value, this::origin), origin));
        } else if (NodeSettings.JOBS.key().equals(key) && value instanceof SequenceNode list) {
            add(SourcedSetting.checked(spelling, joined(list), origin));
        } else if (key == null && value instanceof MappingNode section) {
            readSection(spelling + ".", section, depth + 1);
        } else if (key == null && KeySpellings.isSection(spelling)) {
            if (!isEmpty(value)) {
                throw new SettingException(origin, spelling + ": is a section; indent `key: value` lines under it");
            }
        } else if (value instanceof ScalarNode scalar) {
            add(SourcedSetting.checked(spelling, isEmpty(scalar) ? "" : scalar.getValue(), origin));
        } else if (key == null) {
            add(SourcedSetting.checked(spelling, "", origin));
        } else {
            throw new SettingException(origin, key + ": takes one value, not a list or a section");
        }
    }

    private String joined(SequenceNode list) {
        StringJoiner items = new StringJoiner(",");
        for (Node item : list.getValue()) {
            if (!(item instanceof ScalarNode scalar)) {
                throw new SettingException(origin(item), "jobs: write each as name, or name=priority");
            }
            items.add(scalar.getValue());
        }
        return items.toString();
    }

    private void add(SourcedSetting setting) {
        SourcedSetting first = settings.putIfAbsent(setting.key(), setting);
        if (first != null) {
            throw new SettingException(setting.origin(), setting.key() + ": is already set at " + first.origin());
        }
    }

    private SettingException syntaxError(MarkedYAMLException e) {
        // A missing colon or quote is noticed on a later line than the one that lacks it.
        boolean beganEarlier =
                e.getContextMark() != null && String.valueOf(e.getContext()).contains("scanning");
        int line = (beganEarlier ? e.getContextMark() : e.getProblemMark()).getLine();
        return new SettingException(origin(line), "not valid YAML: " + Limits.clip(e.getProblem()));
    }

    private String origin(Node node) {
        return origin(node.getStartMark().getLine());
    }

    private String origin(int lineFromZero) {
        return file + " line " + (lineFromZero + 1);
    }

    private static boolean isEmpty(Node node) {
        return node.getTag().equals(Tag.NULL);
    }
}
