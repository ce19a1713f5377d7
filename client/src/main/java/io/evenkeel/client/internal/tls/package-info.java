/** Mutual TLS from PEM files: who a certificate names, whom to trust, and issuing. Depends on gRPC and Netty. */
@NullMarked
package io.evenkeel.client.internal.tls;

import org.jspecify.annotations.NullMarked;
