package io.evenkeel.internal.config;

import io.evenkeel.client.internal.Address;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.settings.SettingException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What this machine says of itself, from which a node under discovery takes its id and address.
 *
 * @param name empty if it has none that resolves
 * @param lookUp gives no address for a name that does not resolve
 */
record LocalMachine(String name, List<InetAddress> interfaces, Function<String, List<InetAddress>> lookUp) {
    static LocalMachine real() {
        return new LocalMachine(hostName(), interfaceAddresses(), LocalMachine::addressesOf);
    }

    /** Blocks. The JVM keeps an answer for 30 s, and a failure for 10 s, unless its owner has chosen otherwise. */
    static List<InetAddress> addressesOf(String host) {
        try {
            return List.of(InetAddress.getAllByName(host));
        } catch (UnknownHostException e) {
            return List.of();
        }
    }

    static Address at(InetAddress ip, int port) {
        return new Address(ip.getHostAddress().split("%", 2)[0], port);
    }

    /** The one that discovery lists, if it does so yet; else that of the machine's name; else its only one. */
    Address address(Address discovery) {
        List<InetAddress> routable = interfaces.stream()
                .filter(ip -> !ip.isLoopbackAddress() && !ip.isLinkLocalAddress())
                .toList();
        List<InetAddress> v4 =
                routable.stream().filter(Inet4Address.class::isInstance).toList();
        List<InetAddress> usual = v4.isEmpty() ? routable : v4;
        return among(discovery.host(), interfaces)
                .or(() -> name.isEmpty() ? Optional.empty() : among(name, routable))
                .or(() -> usual.stream().findFirst().filter(only -> usual.size() == 1))
                .map(ip -> at(ip, discovery.port()))
                .orElseThrow(() -> new SettingException(
                        NodeSettings.ADDRESS.key(),
                        "is required, since it is not clear where the others reach this machine; it has "
                                + usual.stream()
                                        .map(InetAddress::getHostAddress)
                                        .toList()));
    }

    /** A name outlasts a change of address, which matters to a node that keeps its directory. */
    String id(Address address) {
        return Stream.of(name, name.split("\\.", 2)[0])
                .filter(given -> Limits.isValidId(given) && !name.startsWith("localhost"))
                .findFirst()
                .orElseGet(() -> idOf(address));
    }

    static String idOf(Address address) {
        String text = (address.host() + "-" + address.port()).replaceAll("[^a-z0-9]+", "-");
        return text.substring(Math.max(0, text.length() - Limits.MAX_ID_LENGTH)).replaceFirst("^-", "");
    }

    private Optional<InetAddress> among(String host, List<InetAddress> own) {
        return lookUp.apply(host).stream()
                .filter(own::contains)
                .min(Comparator.comparingInt(ip -> ip.getAddress().length));
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "";
        }
    }

    private static List<InetAddress> interfaceAddresses() {
        try {
            return NetworkInterface.networkInterfaces()
                    .flatMap(NetworkInterface::inetAddresses)
                    .toList();
        } catch (SocketException e) {
            return List.of();
        }
    }
}
