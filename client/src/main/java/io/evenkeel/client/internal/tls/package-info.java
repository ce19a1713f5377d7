/** Mutual TLS from PEM files: who a certificate names, and whom to trust. Depends on gRPC and Netty. */
@NullMarked
package io.evenkeel.client.internal.tls;

import org.jspecify.annotations.NullMarked;
