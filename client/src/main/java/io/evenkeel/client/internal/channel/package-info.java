/** The channels to a cluster's nodes, and the threads behind them. Depends on gRPC, Netty and TLS files. */
@NullMarked
package io.evenkeel.client.internal.channel;

import org.jspecify.annotations.NullMarked;
