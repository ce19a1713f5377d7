package io.evenkeel.client.internal.tls;

import java.util.Locale;

/** What a certificate permits. */
public enum Role {
    /** The Raft port and the node-to-node calls, as the node that it names. */
    NODE,
    /** Reading and changing the cluster. */
    ADMIN,
    /** Reading. */
    READER;

    /** The subject's OU that grants this role. The prefix keeps a shared CA's own "OU=admin" from granting anything. */
    public String unit() {
        return "evenkeel-" + name().toLowerCase(Locale.ROOT);
    }
}
