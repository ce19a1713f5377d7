package io.evenkeel.internal.config;

import io.evenkeel.client.internal.Address;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Setting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The declarations of the settings that are a node's own. The replicated ones are in {@link PolicySettings}. */
public final class NodeSettings {
    static final String OFF = "off";
    static final String DEFAULT_CLUSTER = "default";

    public static final Setting<String> ID = text(
            "id",
            MemberList.ID_FORM,
            "This node's name in `members`, where it is required. Under discovery it defaults to the host name, or is made from `address` if that is set.",
            MemberList::parseId);
    public static final Setting<SortedMap<String, Address>> MEMBERS = new Setting<>(
            "members",
            null,
            "1 to " + Limits.MAX_MEMBERS + " of id=host:port",
            "Every founding member or, to join, this node and at least one running member. Required, unless `discovery.dns` is set.",
            MemberList::parse,
            MemberList::format);
    public static final Setting<Address> DISCOVERY_DNS = address(
            "discovery.dns", "In place of `members`: each address of this name is a possible member, at this port.");
    public static final Setting<Long> DISCOVERY_EXPECT = Setting.whole(
            "discovery.expect",
            "3",
            1,
            Limits.MAX_MEMBERS,
            "How many discovered nodes found the cluster. It never shrinks below that by itself.");
    public static final Setting<Address> ADDRESS = address(
            "address",
            "Under discovery, where the others reach this node. It defaults to this machine's address, at the port of `discovery.dns`.");
    public static final Setting<String> LEAVE_ON_STOP = Setting.choice(
            "leave-on-stop",
            "auto",
            List.of("auto", "true", "false"),
            "Whether a clean stop also leaves the cluster. With `auto` it does under discovery.");
    public static final Setting<String> CLUSTER = new Setting<>(
            "cluster",
            DEFAULT_CLUSTER,
            MemberList.ID_FORM,
            "The cluster's name, the same on every node. Clusters of different names leave each other alone.",
            NodeSettings::parseClusterName,
            Function.identity());
    public static final Setting<String> BOOTSTRAP = Setting.choice(
            "bootstrap",
            "auto",
            List.of("auto", "never"),
            "Whether this node, when empty, may found a cluster. With `never` it only joins one.");
    public static final Setting<Path> DATA_DIR =
            path("data-dir", "Where this node keeps its log and identity. Required.");
    public static final Setting<String> BIND = text(
            "bind",
            "a host",
            "Where gRPC and Raft listen, if not at this node's host in `members`.",
            NodeSettings::parseListeningHost);
    public static final Setting<String> APP_ADDRESS = text(
            "app-address",
            "up to " + Limits.MAX_TEXT_LENGTH + " characters, usually host:port",
            "Where this node's application listens. Clients learn it with the leader.",
            NodeSettings::parseAppAddress);
    public static final Setting<Duration> FAILOVER_TIMEOUT = Setting.duration(
            "failover-timeout",
            "2s",
            "100ms",
            "5m",
            "The length of a lease without grace, and so about how long a failover takes.");
    public static final Setting<Duration> MAX_GRACE = Setting.duration(
            "max-grace",
            "8s",
            "0s",
            "5m",
            "The most that a lease is lengthened for a leader that is short of heap or CPU.");
    public static final Setting<Duration> DRAIN_TIMEOUT = Setting.duration(
            "drain-timeout", "5s", "0s", "1h", "How long the application may take to stop before a hand-over.");
    // Tokens travel as JSON numbers, which are exact up to 2^53. Half of that leaves room to grow.
    public static final Setting<Long> MIN_TOKEN = Setting.whole(
            "min-token", null, 0, 1L << 52, "A floor for tokens, so that a rebuilt cluster starts above the old one.");
    public static final Setting<Double> PRIORITY = Setting.number(
            "priority", "0.5", 0, 1, "This node's standing as a candidate. Higher is preferred where loads are close.");
    public static final Setting<SortedMap<String, OptionalDouble>> JOBS = new Setting<>(
                    "jobs",
                    null,
                    "up to " + Limits.MAX_NAMED_JOBS + " of name or name=priority",
                    "The named jobs that this node offers to lead, such as `a,b,c`.",
                    JobList::parse,
                    JobList::format)
            .withMaxLength(100 * Limits.MAX_NAMED_JOBS);
    public static final Setting<Boolean> NEVER_LEAD =
            Setting.flag("never-lead", false, "This node votes but never leads.");
    public static final Setting<String> PARTICIPANT = Setting.choice(
            "participant",
            OFF,
            List.of(OFF, "optional", "required"),
            "Whether a program may attach with `Participate`, or must before this node leads. `optional` under `serve`.");

    public static final Setting<String> LOAD_SOURCE = Setting.choice(
            "load.source",
            "system",
            List.of("system", "process", "file"),
            "What to measure: the machine or container, this process and its children, or `load.file`.");
    public static final Setting<Path> LOAD_FILE =
            path("load.file", "A file that holds one number, 0 to 100. Setting it implies `load.source=file`.");
    public static final Setting<Double> LOAD_CORES = Setting.number(
            "load.cores", null, 0.01, 4096, "The cores that count as full load, in place of the quota or core count.");
    public static final Setting<Double> LOAD_WEIGHTS = Setting.number(
            "load.weights.",
            null,
            0,
            1000,
            "The weight of `cpu`, `memory`, `io`, `connections` or a gauge, for a mean in place of the bottleneck.");
    public static final Setting<Long> LOAD_MAX_CONNECTIONS = Setting.whole(
            "load.max-connections", "1000", 1, 100_000_000, "The TCP connections that count as full load.");

    public static final Setting<Path> TLS_DIR =
            path("tls.dir", "The output of `evenkeel certs`, or a folder with `ca.crt`, `tls.crt` and `tls.key`.");
    public static final Setting<Boolean> TLS_DISABLED = Setting.flag(
            "tls.disabled", false, "Allows plaintext off loopback, where anyone who can connect controls the cluster.");
    public static final Setting<String> HTTP_BIND = text(
            "http.bind",
            "a host, or off",
            "Where the read-only HTTP port listens: `127.0.0.1` under `serve`, off when embedded.",
            text -> text.toLowerCase(Locale.ROOT).matches("off|false|no|none|disabled") ? OFF : parseHttpHost(text));

    public static final List<Setting<?>> OWN = List.of(
            ID,
            MEMBERS,
            DISCOVERY_DNS,
            DISCOVERY_EXPECT,
            ADDRESS,
            LEAVE_ON_STOP,
            CLUSTER,
            BOOTSTRAP,
            DATA_DIR,
            BIND,
            APP_ADDRESS,
            FAILOVER_TIMEOUT,
            MAX_GRACE,
            DRAIN_TIMEOUT,
            MIN_TOKEN,
            PRIORITY,
            JOBS,
            NEVER_LEAD,
            PARTICIPANT,
            LOAD_SOURCE,
            LOAD_FILE,
            LOAD_CORES,
            LOAD_WEIGHTS,
            LOAD_MAX_CONNECTIONS,
            TLS_DIR,
            TLS_DISABLED,
            HTTP_BIND);

    public static final List<Setting<?>> ALL =
            Stream.concat(OWN.stream(), PolicySettings.ALL.stream()).toList();

    private NodeSettings() {}

    private static Setting<String> text(String key, String range, String help, Function<String, String> parser) {
        return new Setting<>(key, null, range, help, parser, Function.identity());
    }

    private static Setting<Address> address(String key, String help) {
        return new Setting<>(key, null, "host:port", help, MemberList::parseAddress, Address::toString);
    }

    private static Setting<Path> path(String key, String help) {
        return new Setting<>(key, null, "a path", help, NodeSettings::parsePath, Path::toString);
    }

    // No shell reads a file or a variable, and a directory really named "~" is never what was meant.
    private static Path parsePath(String text) {
        if (text.contains("${")) {
            throw new IllegalArgumentException("'" + text + "' holds a variable, which is not expanded here");
        }
        return text.startsWith("~/") ? Path.of(System.getProperty("user.home"), text.substring(2)) : Path.of(text);
    }

    private static String parseClusterName(String text) {
        if (!Limits.isValidId(text)) {
            throw new IllegalArgumentException("takes " + MemberList.ID_FORM + ", not '" + Limits.clip(text) + "'");
        }
        return text;
    }

    private static String parseHttpHost(String text) {
        if (text.toLowerCase(Locale.ROOT).matches("on|true|yes")) {
            throw new IllegalArgumentException("takes a host to listen on, such as 127.0.0.1 or 0.0.0.0, or off");
        }
        return parseListeningHost(text);
    }

    private static String parseListeningHost(String text) {
        if (text.matches("([^:]*|\\[.*]):\\d+|\\d+")) {
            throw new IllegalArgumentException(
                    "takes a host alone, not '" + text + "'; ports follow from this node's address in members");
        }
        return Address.parseHost(text);
    }

    private static String parseAppAddress(String text) {
        if (!text.matches("\\p{Graph}{1," + Limits.MAX_TEXT_LENGTH + "}")) {
            throw new IllegalArgumentException("takes up to " + Limits.MAX_TEXT_LENGTH + " characters with no spaces");
        }
        return text;
    }
}
