package io.evenkeel.client.internal.tls;

import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import javax.naming.NamingException;
import javax.naming.directory.Attribute;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.security.auth.x500.X500Principal;

/**
 * Who a certificate says its holder is: the role is the subject's OU and the name its CN. A subject with no role, or
 * one that could be read in two ways, is a reader's.
 */
public record Identity(Role role, String name) {
    /** The holder of a certificate that all the nodes of a cluster share. No node has this id. */
    public static final Identity ANY_NODE = new Identity(Role.NODE, "*");

    // Asked at every call. Not kept in the session, because a value put there makes the JDK send a resumption ticket.
    private static final Map<X509Certificate, Identity> KNOWN = Collections.synchronizedMap(new WeakHashMap<>());

    /** The other end of a connection, if it showed a certificate. */
    public static Optional<Identity> of(SSLSession session) {
        try {
            return Optional.of(KNOWN.computeIfAbsent((X509Certificate) session.getPeerCertificates()[0], Identity::of));
        } catch (SSLPeerUnverifiedException e) {
            return Optional.empty();
        }
    }

    public static Identity of(X509Certificate certificate) {
        return of(certificate.getSubjectX500Principal());
    }

    static Identity of(X500Principal subject) {
        List<String> units = values(subject, "OU");
        List<String> names = values(subject, "CN");
        List<Role> roles = Arrays.stream(Role.values())
                .filter(role -> units.stream().anyMatch(role.unit()::equalsIgnoreCase))
                .toList();
        Role role = roles.size() == 1 && names.size() <= 1 ? roles.get(0) : Role.READER;
        return new Identity(role, String.join(",", names).replaceAll("\\p{Cntrl}", "?"));
    }

    public boolean mayBeNode(String id) {
        return role == Role.NODE && (name.equals(id) || equals(ANY_NODE));
    }

    @Override
    public String toString() {
        String holder = switch (role) {
            case NODE -> "node";
            case ADMIN -> "administrator";
            case READER -> "reader";
        };
        return holder + " '" + name + "'";
    }

    @SuppressWarnings("BanJNDI") // Only parses a name; nothing is looked up.
    private static List<String> values(X500Principal subject, String type) {
        try {
            List<String> values = new ArrayList<>();
            for (Rdn part : new LdapName(subject.getName()).getRdns()) {
                Attribute attribute = part.toAttributes().get(type);
                for (int i = 0; attribute != null && i < attribute.size(); i++) {
                    values.add(attribute.get(i) instanceof String text ? text : "");
                }
            }
            return values;
        } catch (NamingException e) {
            return List.of();
        }
    }
}
