package io.evenkeel.internal.config;

import io.evenkeel.client.internal.Address;
import io.evenkeel.state.log.Limits;
import java.net.InetAddress;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringTokenizer;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The text form of a cluster's members: {@code n1=10.0.0.1:7400,n2=10.0.0.2:7400}. */
public final class MemberList {
    static final String ID_FORM = "up to " + Limits.MAX_ID_LENGTH + " letters, digits, '.', '_' and '-'";

    private MemberList() {}

    /** Looks no name up. Throws IllegalArgumentException with a one-line cause. */
    public static SortedMap<String, Address> parse(String text) {
        StringTokenizer entries =
                new StringTokenizer(text.replaceAll("\\s+", " ").replaceAll(" ?= ?", "="), ",; ");
        if (!entries.hasMoreTokens()) {
            throw new IllegalArgumentException("lists nobody; write n1=host:7400,n2=host:7400");
        }
        if (entries.countTokens() > Limits.MAX_MEMBERS) {
            throw new IllegalArgumentException(
                    "lists " + entries.countTokens() + " members; a cluster has at most " + Limits.MAX_MEMBERS);
        }
        SortedMap<String, Address> members = new TreeMap<>();
        while (entries.hasMoreTokens()) {
            add(members, entries.nextToken());
        }
        return Collections.unmodifiableSortedMap(members);
    }

    public static String format(Map<String, Address> members) {
        return members.entrySet().stream()
                .map(member -> member.getKey() + "=" + member.getValue())
                .collect(Collectors.joining(","));
    }

    static String parseId(String id) {
        if (!Limits.isValidId(id)) {
            throw new IllegalArgumentException("'" + Limits.clip(id) + "' is not a valid id; use " + ID_FORM
                    + ", beginning with a letter or digit");
        }
        return id;
    }

    private static void add(SortedMap<String, Address> members, String entry) {
        int equals = entry.indexOf('=');
        if (equals < 0) {
            throw new IllegalArgumentException(
                    "'" + Limits.clip(entry) + "' is not id=host:port; write each member like n1=10.0.0.1:7400");
        }
        String id = parseId(entry.substring(0, equals));
        Address address = addressOf(id, entry.substring(equals + 1));
        members.forEach((otherId, other) -> checkApart(otherId, other, id, address));
        members.put(id, address);
    }

    private static Address addressOf(String id, String text) {
        try {
            return parseAddress(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(id + ": " + Limits.clip(String.valueOf(e.getMessage())), e);
        }
    }

    static Address parseAddress(String text) {
        Address address = Address.parse(text);
        if (address.ip().filter(InetAddress::isAnyLocalAddress).isPresent()) {
            throw new IllegalArgumentException("is " + address + ", which others cannot dial;"
                    + " give its real address, and set bind to listen on every interface");
        }
        return address;
    }

    private static void checkApart(String firstId, Address first, String secondId, Address second) {
        if (firstId.equals(secondId)) {
            throw new IllegalArgumentException(firstId + " is listed twice");
        }
        String both = firstId + " and " + secondId;
        if (firstId.equalsIgnoreCase(secondId)) {
            throw new IllegalArgumentException(both + " differ only in letter case");
        }
        if (Math.abs(first.port() - second.port()) >= Address.PORTS
                || !machineOf(first).equals(machineOf(second))) {
            return;
        }
        if (first.port() == second.port()) {
            throw new IllegalArgumentException(both + " both use " + second);
        }
        throw new IllegalArgumentException(both + " overlap at " + first + " and " + second + "; a node takes "
                + Address.PORTS + " ports in a row");
    }

    private static String machineOf(Address address) {
        return address.host().equals("localhost")
                ? "127.0.0.1"
                : address.ip().map(InetAddress::getHostAddress).orElse(address.host());
    }
}
