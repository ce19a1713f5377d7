/** Mutual TLS from PEM files: who a certificate names, and whom to trust. Depends on gRPC, Netty and Bouncy Castle. */
@NullMarked
package io.evenkeel.client.internal.tls;

import org.jspecify.annotations.NullMarked;
