package io.evenkeel.cli.config;

import io.evenkeel.state.settings.SettingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Settings from variables: {@code policy.cycle} is {@code EVENKEEL_POLICY_CYCLE}. An empty variable is an unset one. */
final class Environment {
    static final String CONFIG = "EVENKEEL_CONFIG";

    private static final String PREFIX = "EVENKEEL_";

    /** Ours, but not settings of a node. */
    private static final Set<String> OTHERS = Set.of(CONFIG, "EVENKEEL_TOKEN");

    /** What Kubernetes sets in every pod, for each Service whose name begins with "evenkeel". */
    private static final Pattern SERVICE_LINK =
            Pattern.compile(".*_(SERVICE_HOST|SERVICE_PORT(_.+)?|PORT_\\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?)");

    private static final Pattern SERVICE_URL = Pattern.compile("(tcp|udp|sctp)://.*");
    private static final Pattern SUGGESTION = Pattern.compile("did you mean (\\S+)\\?$");

    private Environment() {}

    static List<Given> read(Map<String, String> variables) {
        List<Given> settings = new ArrayList<>();
        new TreeMap<>(variables).forEach((name, value) -> {
            if (name.startsWith(PREFIX) && !value.isBlank() && !isForeign(name, value)) {
                String key = Keys.find(name.substring(PREFIX.length())).orElseThrow(() -> unknown(name));
                settings.add(Given.checked(key, value, name));
            }
        });
        return settings;
    }

    private static boolean isForeign(String name, String value) {
        return OTHERS.contains(name)
                || SERVICE_LINK.matcher(name).matches()
                || (name.endsWith("_PORT") && SERVICE_URL.matcher(value).matches());
    }

    /** Gives the usual suggestion, spelled as a variable. */
    private static SettingException unknown(String name) {
        String suggestion = "";
        try {
            Given.checked(name.substring(PREFIX.length()), "", "");
        } catch (SettingException e) {
            Matcher nearest = SUGGESTION.matcher(String.valueOf(e.getMessage()));
            if (nearest.find()) {
                String variable = nearest.group(1).toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
                suggestion = "; did you mean " + PREFIX + variable + "?";
            }
        }
        return new SettingException(name, "unknown variable" + suggestion);
    }
}
