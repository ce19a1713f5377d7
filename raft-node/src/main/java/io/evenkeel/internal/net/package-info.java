/** Threads and listening sockets that a node owns and can end. Depends on gRPC and Netty. */
@NullMarked
package io.evenkeel.internal.net;

import org.jspecify.annotations.NullMarked;
