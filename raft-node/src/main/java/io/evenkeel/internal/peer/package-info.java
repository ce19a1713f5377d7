/** How nodes reach and recognise each other on the Raft port. Depends on gRPC and the TLS files, not on Ratis. */
@NullMarked
package io.evenkeel.internal.peer;

import org.jspecify.annotations.NullMarked;
