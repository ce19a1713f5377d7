package io.evenkeel.spring;

import io.evenkeel.SettingInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** The properties under {@code evenkeel.} as the node's settings. Boot finds the values, and the node checks them. */
final class NodeProperties {
    static final String ENABLED = "evenkeel.enabled";
    static final String STANDALONE = "evenkeel.standalone";

    private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("evenkeel");
    private static final ConfigurationPropertyName MEMBERS = ROOT.append("members");
    private static final Bindable<Map<String, String>> MAP = Bindable.mapOf(String.class, String.class);

    private final Environment environment;
    private final Binder binder;

    NodeProperties(Environment environment) {
        this.environment = environment;
        this.binder = Binder.get(environment);
    }

    boolean isStandalone() {
        return binder.bind(STANDALONE, Boolean.class).orElse(false);
    }

    /** An empty property is an unset one. A misspelt one is passed on, for the node to refuse with a suggestion. */
    Map<String, String> settings() {
        Map<String, String> settings = new TreeMap<>();
        for (SettingInfo setting : SettingInfo.all()) {
            ConfigurationPropertyName name = nameOf(setting);
            if (name.equals(MEMBERS)) {
                settings.put(setting.key(), members());
            } else if (setting.key().endsWith(".")) {
                binder.bind(name, MAP)
                        .orElse(Map.of())
                        .forEach((key, value) -> settings.put(setting.key() + key, value));
            } else {
                settings.put(setting.key(), valueOf(name, setting.type()));
            }
        }
        settings.values().removeIf(String::isBlank);
        unknown().forEach(name -> settings.put(name.subName(1).toString(), ""));
        return settings;
    }

    private String valueOf(ConfigurationPropertyName name, Class<?> type) {
        if (type == Duration.class) {
            return binder.bind(name, Bindable.of(Duration.class))
                    .map(duration -> duration.toMillis() + "ms")
                    .orElse("");
        }
        boolean isList = sources().stream()
                .filter(source -> has(source, name) || has(source, name.append("[0]")))
                .findFirst()
                .filter(source -> !has(source, name))
                .isPresent();
        return isList
                ? String.join(
                        ",", binder.bind(name, Bindable.listOf(String.class)).get())
                : binder.bind(name, Bindable.of(String.class)).orElse("");
    }

    /** A string or a list replaces what the sources below it say. Maps are merged, as Boot's are. */
    private String members() {
        List<ConfigurationPropertySource> maps = new ArrayList<>();
        for (ConfigurationPropertySource source : sources()) {
            Binder own = binderOf(List.of(source));
            Optional<String> whole = has(source, MEMBERS)
                    ? Optional.of(own.bind(MEMBERS, Bindable.of(String.class)).get())
                    : listed(own.bind(MEMBERS, MAP).orElse(Map.of()));
            if (whole.isEmpty()) {
                maps.add(source);
            } else if (!whole.get().isBlank()) {
                if (binderOf(maps).bind(MEMBERS, MAP).isBound()) {
                    throw new SetupException(MEMBERS + " is a map in one place and a string or list in another that it"
                            + " would override. Write both in one form.");
                }
                return whole.get();
            }
        }
        return joined(binderOf(maps).bind(MEMBERS, MAP).orElse(Map.of()));
    }

    /** Boot flattens a list's items to keys such as {@code 0}, {@code 0.n1}, or {@code 0.id} and {@code 0.address}. */
    private static Optional<String> listed(Map<String, String> flat) {
        if (!flat.getOrDefault("0", "").contains("=")
                && flat.keySet().stream().noneMatch(key -> key.startsWith("0."))) {
            return Optional.empty();
        }
        Map<String, Map<String, String>> items = new LinkedHashMap<>();
        flat.forEach((key, value) -> {
            String[] parts = key.split("\\.", 2);
            items.computeIfAbsent(parts[0], index -> new TreeMap<>()).put(parts.length == 1 ? "" : parts[1], value);
        });
        return Optional.of(items.values().stream().map(NodeProperties::member).collect(Collectors.joining(",")));
    }

    private static String member(Map<String, String> fields) {
        return switch (String.join(" ", fields.keySet())) {
            case "" -> fields.getOrDefault("", "");
            case "address id" -> fields.get("id") + "=" + fields.get("address");
            case "host id port" -> fields.get("id") + "=" + fields.get("host") + ":" + fields.get("port");
            default -> joined(fields);
        };
    }

    private static String joined(Map<String, String> addresses) {
        return addresses.entrySet().stream()
                .map(member -> member.getKey() + "=" + member.getValue())
                .collect(Collectors.joining(","));
    }

    /** Variables are left out, as Boot leaves them: Kubernetes sets several for a Service named evenkeel. */
    private Stream<ConfigurationPropertyName> unknown() {
        List<ConfigurationPropertyName> known = Stream.concat(
                        SettingInfo.all().stream().map(NodeProperties::nameOf),
                        Stream.of(ENABLED, STANDALONE).map(ConfigurationPropertyName::of))
                .toList();
        return sources().stream()
                .filter(source -> !(source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource))
                .flatMap(source ->
                        source instanceof IterableConfigurationPropertySource names ? names.stream() : Stream.empty())
                .filter(ROOT::isAncestorOf)
                .filter(name ->
                        known.stream().noneMatch(setting -> setting.equals(name) || setting.isAncestorOf(name)));
    }

    private static ConfigurationPropertyName nameOf(SettingInfo setting) {
        return ROOT.append(setting.key().replaceAll("\\.$", ""));
    }

    private static boolean has(ConfigurationPropertySource source, ConfigurationPropertyName name) {
        return source.getConfigurationProperty(name) != null;
    }

    private List<ConfigurationPropertySource> sources() {
        List<ConfigurationPropertySource> sources = new ArrayList<>();
        ConfigurationPropertySources.get(environment).forEach(sources::add);
        return sources;
    }

    private Binder binderOf(List<ConfigurationPropertySource> sources) {
        return new Binder(sources, new PropertySourcesPlaceholdersResolver(environment));
    }
}
