package io.evenkeel.cli.config;

import io.evenkeel.internal.config.NodeSettings;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.settings.SettingException;
import io.evenkeel.state.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Settings from variables: {@code policy.cycle} is {@code EVENKEEL_POLICY_CYCLE}. An empty variable is an unset one. */
final class Environment {
    static final String CONFIG = "EVENKEEL_CONFIG";

    private static final String PREFIX = "EVENKEEL_";

    /** Ours, but not settings of a node. */
    private static final Set<String> OTHERS = Set.of(CONFIG, "EVENKEEL_TOKEN");

    /** What packages, images and start scripts call the things that they install. */
    private static final Pattern INSTALLATION =
            Pattern.compile(".*_(HOME|VERSION|OPTS|OPTIONS|ARGS|JAR|BIN|IMAGE|TAG|URL|SHA\\d+|USER|GROUP|UID|GID)");

    /** What Kubernetes sets in every pod, for each Service whose name begins with "evenkeel". */
    private static final Pattern SERVICE_LINK =
            Pattern.compile(".*_(SERVICE_HOST|SERVICE_PORT(_.+)?|PORT_\\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?)");

    private static final Pattern SERVICE_URL = Pattern.compile("(tcp|udp|sctp)://.*");

    private Environment() {}

    static List<SourcedSetting> read(Map<String, String> variables) {
        List<SourcedSetting> settings = new ArrayList<>();
        new TreeMap<>(variables).forEach((name, value) -> {
            if (name.startsWith(PREFIX) && !value.isBlank()) {
                Optional<String> key = KeySpellings.find(name.substring(PREFIX.length()));
                if (key.isPresent()) {
                    settings.add(SourcedSetting.checked(key.get(), value, name));
                } else if (!isForeign(name, value) && !isFromRun(name, variables)) {
                    throw unknown(name);
                }
            }
        });
        return settings;
    }

    /** Anywhere but in a command of {@code run}, this is a misspelt {@code EVENKEEL_JOBS}. */
    private static boolean isFromRun(String name, Map<String, String> variables) {
        return name.equals("EVENKEEL_JOB") && variables.containsKey("EVENKEEL_TOKEN");
    }

    private static boolean isForeign(String name, String value) {
        return OTHERS.contains(name)
                || INSTALLATION.matcher(name).matches()
                || SERVICE_LINK.matcher(name).matches()
                || (name.endsWith("_PORT") && SERVICE_URL.matcher(value).matches());
    }

    /** Gives the usual suggestion, spelled as a variable. */
    private static SettingException unknown(String name) {
        String key = Settings.keyFor(Limits.clip(name.substring(PREFIX.length())));
        String nearest = Settings.defaults(NodeSettings.ALL).nearest(key);
        String variable = PREFIX + nearest.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
        return new SettingException(name, "unknown variable; did you mean " + variable + "?");
    }
}
