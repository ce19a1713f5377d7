package io.evenkeel.client.internal;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Where a node serves gRPC. Its Raft and HTTP ports are the next two.
 *
 * @param host a name or an IP address, without brackets
 */
public record Address(String host, int port) {
    /** How many ports in a row a node uses. */
    public static final int PORTS = 3;

    private static final int MAX_PORT = 65_536 - PORTS;
    /** Guava would also take the name of an interface, and digits of any script. */
    private static final Pattern IP_CHARACTERS = Pattern.compile("[0-9a-f:.]+");

    private static final String LABEL = "[a-z0-9]([a-z0-9-]*[a-z0-9])?";
    /** What gRPC will dial: of several labels, the last begins with a letter. */
    private static final Pattern NAME =
            Pattern.compile("(?=.{1,254}$)(?!\\d+\\.?$)((" + LABEL + "\\.)+(?=[a-z]))?" + LABEL + "\\.?");

    /**
     * Reads {@code host:port} or {@code [::1]:port}, and looks nothing up.
     *
     * @throws IllegalArgumentException with a one-line cause
     */
    public static Address parse(String text) {
        String address = text.strip();
        int colon = address.lastIndexOf(':');
        if (address.contains("://")) {
            throw new IllegalArgumentException("'" + address + "' is a URL; write host:port alone");
        }
        if (colon < 0 || address.endsWith("]")) {
            throw new IllegalArgumentException("'" + address + "' has no port; write host:port, such as host:7400");
        }
        String host = address.substring(0, colon);
        if (host.contains(":") && !host.startsWith("[")) {
            throw new IllegalArgumentException(
                    "'" + address + "' is not host:port; an IPv6 address goes in brackets, as in [::1]:7400");
        }
        String digits = address.substring(colon + 1);
        int port = digits.matches("\\d{1,5}") ? Integer.parseInt(digits) : 0;
        if (port < 1 || port > MAX_PORT) {
            throw new IllegalArgumentException(
                    "'" + address + "' has a bad port; use 1 to " + MAX_PORT + ", as a node also takes the next two");
        }
        return new Address(parseHost(host), port);
    }

    /** Checks a name or an IP address, and gives it in lower case without brackets. */
    public static String parseHost(String text) {
        boolean bracketed = text.startsWith("[") && text.endsWith("]");
        String host = (bracketed ? text.substring(1, text.length() - 1) : text).toLowerCase(Locale.ROOT);
        if (host.contains("_")) {
            throw new IllegalArgumentException("'" + text + "' has an underscore, which gRPC refuses in a host name");
        }
        if (!NAME.matcher(host).matches() && ipOf(host).isEmpty()) {
            throw new IllegalArgumentException("'" + text + "' is not a host name or an IP address");
        }
        return host;
    }

    public Address raft() {
        return new Address(host, port + 1);
    }

    public Address http() {
        return new Address(host, port + 2);
    }

    /** The host as an IP address, unless it is a name. */
    public Optional<InetAddress> ip() {
        return ipOf(host);
    }

    /** Whether every address of the host is a loopback one. A name that does not resolve is not. */
    public boolean isLoopback() {
        try {
            return Arrays.stream(InetAddress.getAllByName(host)).allMatch(InetAddress::isLoopbackAddress);
        } catch (UnknownHostException e) {
            return false;
        }
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    private static Optional<InetAddress> ipOf(String host) {
        boolean isIp = IP_CHARACTERS.matcher(host).matches() && InetAddresses.isInetAddress(host);
        return isIp ? Optional.of(InetAddresses.forString(host)) : Optional.empty();
    }
}
