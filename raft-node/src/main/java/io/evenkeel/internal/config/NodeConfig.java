package io.evenkeel.internal.config;

import com.google.common.base.Suppliers;
import io.evenkeel.client.internal.Address;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.Setting;
import io.evenkeel.state.settings.SettingException;
import io.evenkeel.state.settings.Settings;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A node's settings, each valid and all consistent with one another. */
public final class NodeConfig {
    private final Settings settings;
    private final String id;
    private final SortedMap<String, Address> members;
    private final Path dataDir;

    private NodeConfig(Settings settings) {
        this.settings = settings;
        checkDiscovery();
        if (discovery().isEmpty()) {
            this.id = settings.get(NodeSettings.ID);
            this.members = settings.get(NodeSettings.MEMBERS);
        } else {
            Address name = discovery().orElseThrow();
            Optional<Address> given = settings.find(NodeSettings.ADDRESS).or(() -> boundAt(name.port()));
            Supplier<LocalMachine> machine = Suppliers.memoize(LocalMachine::real)::get;
            Address address = given.orElseGet(() -> machine.get().address(name));
            this.id = settings.find(NodeSettings.ID)
                    .or(() -> given.map(LocalMachine::idOf))
                    .orElseGet(() -> machine.get().id(address));
            this.members = Collections.unmodifiableSortedMap(new TreeMap<>(Map.of(id, address)));
        }
        this.dataDir = settings.get(NodeSettings.DATA_DIR);
    }

    /** Throws a SettingException that names the first key that is unknown, missing, out of range or at odds. */
    public static NodeConfig of(Map<String, String> values) {
        return of(values, Address::isLoopback);
    }

    static NodeConfig of(Map<String, String> values, Predicate<Address> isLoopback) {
        NodeConfig config = new NodeConfig(Settings.defaults(NodeSettings.ALL).with(values));
        config.checkListed();
        config.checkLoad();
        PolicySettings.check(PolicySettings.defaults().with(config.replicated()));
        config.checkTls(isLoopback);
        return config;
    }

    public String id() {
        return id;
    }

    /** The name to look up in place of a member list, with the port of the nodes there. */
    public Optional<Address> discovery() {
        return settings.find(NodeSettings.DISCOVERY_DNS);
    }

    /** Looks the name up, and blocks. A node listens at one address, so those of the other family are left out. */
    public List<Address> discover() {
        Optional<Integer> length = address().ip().map(own -> own.getAddress().length);
        return discovery().stream()
                .flatMap(name -> LocalMachine.addressesOf(name.host()).stream()
                        .filter(ip -> length.isEmpty() || length.get() == ip.getAddress().length)
                        .map(ip -> LocalMachine.at(ip, name.port())))
                .toList();
    }

    /** How many discovered nodes found a cluster. */
    public int expected() {
        return settings.get(NodeSettings.DISCOVERY_EXPECT).intValue();
    }

    public boolean leavesOnStop() {
        String choice = settings.get(NodeSettings.LEAVE_ON_STOP);
        return choice.equals("auto") ? discovery().isPresent() : Boolean.parseBoolean(choice);
    }

    /** Where gRPC and Raft listen. It looks names up. */
    public String listenHost() {
        return listenHost(LocalMachine::addressesOf);
    }

    /** Debian puts a machine's own name on loopback, where no other machine could reach the node. */
    String listenHost(Function<String, List<InetAddress>> lookUp) {
        Predicate<Address> onLoopback =
                named -> lookUp.apply(named.host()).stream().limit(1).anyMatch(InetAddress::isLoopbackAddress);
        Address own = address();
        if (bind().isPresent() || own.ip().isPresent() || own.host().equals("localhost") || !onLoopback.test(own)) {
            return bind().orElse(own.host());
        }
        List<Address> peers = discovery()
                .map(List::of)
                .orElseGet(() -> members.values().stream()
                        .filter(peer -> !peer.equals(own))
                        .toList());
        boolean awaitsOtherMachines =
                peers.isEmpty() ? tlsDir().isPresent() : !peers.stream().allMatch(onLoopback);
        if (awaitsOtherMachines && tlsDir().isEmpty()) {
            // Without TLS, every interface could include one that the user does not trust.
            throw new SettingException(
                    NodeSettings.BIND.key(),
                    "is required without TLS, as " + own.host()
                            + " resolves to loopback here; give the address that the other machines dial");
        }
        return awaitsOtherMachines ? "0.0.0.0" : own.host();
    }

    /** Under discovery, this node alone. */
    public SortedMap<String, Address> members() {
        return members;
    }

    /** Empty for the default, which unrelated clusters share. */
    public String clusterName() {
        String name = settings.get(NodeSettings.CLUSTER);
        return name.equals(NodeSettings.DEFAULT_CLUSTER) ? "" : name;
    }

    public boolean mayFound() {
        return !settings.get(NodeSettings.BOOTSTRAP).equals("never");
    }

    /** Where the others reach this node. */
    public Address address() {
        return Objects.requireNonNull(members.get(id));
    }

    private Optional<String> bind() {
        return settings.find(NodeSettings.BIND);
    }

    public Path dataDir() {
        return dataDir;
    }

    public Duration failoverTimeout() {
        return settings.get(NodeSettings.FAILOVER_TIMEOUT);
    }

    public Duration maxGrace() {
        return settings.get(NodeSettings.MAX_GRACE);
    }

    public Duration drainTimeout() {
        return settings.get(NodeSettings.DRAIN_TIMEOUT);
    }

    /** Zero if there is no floor. */
    public long minToken() {
        return settings.find(NodeSettings.MIN_TOKEN).orElse(0L);
    }

    public double priority() {
        return settings.get(NodeSettings.PRIORITY);
    }

    /** The jobs that the setting names, each with its priority if it has one. */
    public Map<String, OptionalDouble> jobs() {
        return settings.find(NodeSettings.JOBS).orElse(Collections.emptySortedMap());
    }

    public boolean neverLead() {
        return settings.get(NodeSettings.NEVER_LEAD);
    }

    /** Empty if none is advertised. */
    public String appAddress() {
        return settings.find(NodeSettings.APP_ADDRESS).orElse("");
    }

    public Optional<Path> tlsDir() {
        return settings.find(NodeSettings.TLS_DIR);
    }

    /** Empty if HTTP is off. */
    public Optional<String> httpBind() {
        return settings.find(NodeSettings.HTTP_BIND).filter(host -> !host.equals(NodeSettings.OFF));
    }

    public String loadSource() {
        boolean onlyFileGiven = settings.find(NodeSettings.LOAD_FILE).isPresent()
                && !settings.given().containsKey(NodeSettings.LOAD_SOURCE.key());
        return onlyFileGiven ? "file" : settings.get(NodeSettings.LOAD_SOURCE);
    }

    /** The {@code policy.} settings that were given, which this node asks the cluster to adopt. */
    public Map<String, String> replicated() {
        return settings.given().subMap("policy.", "policy/");
    }

    public Settings settings() {
        return settings;
    }

    private Optional<Address> boundAt(int port) {
        return bind().map(host -> new Address(host, port))
                .filter(bound ->
                        bound.ip().filter(InetAddress::isAnyLocalAddress).isEmpty());
    }

    private void checkDiscovery() {
        boolean listed = settings.find(NodeSettings.MEMBERS).isPresent();
        if (listed && discovery().isPresent()) {
            throw new SettingException(NodeSettings.DISCOVERY_DNS.key(), "is set beside members; choose one");
        }
        for (Setting<?> setting : List.of(NodeSettings.DISCOVERY_EXPECT, NodeSettings.ADDRESS)) {
            if (discovery().isEmpty() && settings.given().containsKey(setting.key())) {
                throw new SettingException(setting.key(), "has no effect without discovery.dns");
            }
        }
    }

    private void checkListed() {
        if (!members.containsKey(id)) {
            throw new SettingException(
                    NodeSettings.ID.key(),
                    id + " is not in members, which lists " + String.join(", ", members.keySet()));
        }
    }

    private void checkLoad() {
        boolean fromFile = loadSource().equals("file");
        if (fromFile && settings.find(NodeSettings.LOAD_FILE).isEmpty()) {
            throw new SettingException(NodeSettings.LOAD_SOURCE.key(), "is file, so load.file must name one");
        }
        SortedMap<String, Double> weights = settings.family(NodeSettings.LOAD_WEIGHTS);
        if (weights.isEmpty()) {
            return;
        }
        String key = NodeSettings.LOAD_WEIGHTS.key() + weights.firstKey();
        if (fromFile) {
            throw new SettingException(key, "has no effect when the load comes from load.file; set only one of them");
        }
        if (weights.values().stream().allMatch(weight -> weight == 0)) {
            throw new SettingException(key, "at least one weight must be above 0");
        }
    }

    private void checkTls(Predicate<Address> isLoopback) {
        boolean disabled = settings.get(NodeSettings.TLS_DISABLED);
        if (disabled && tlsDir().isPresent()) {
            throw new SettingException(NodeSettings.TLS_DISABLED.key(), "is true while tls.dir is set; choose one");
        }
        if (disabled || tlsDir().isPresent()) {
            return;
        }
        Optional<String> exposure = bind().filter(host -> !isLoopback.test(new Address(host, 0)))
                .map(host -> "bind is " + host)
                .or(() -> members.entrySet().stream()
                        .filter(member -> !isLoopback.test(member.getValue()))
                        .map(member -> member.getKey() + " is at " + member.getValue())
                        .findFirst());
        if (exposure.isPresent()) {
            throw new SettingException(
                    NodeSettings.TLS_DIR.key(),
                    "is required off loopback (" + exposure.get()
                            + "); make certificates with `evenkeel certs`, or set tls.disabled=true on a network you trust");
        }
    }
}
