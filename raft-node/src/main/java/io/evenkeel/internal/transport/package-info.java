/** Listening sockets, and how nodes reach and recognise each other. Depends on gRPC and the TLS files, not on Ratis. */
@NullMarked
package io.evenkeel.internal.transport;

import org.jspecify.annotations.NullMarked;
