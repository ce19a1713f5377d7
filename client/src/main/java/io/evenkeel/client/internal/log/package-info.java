/** Keeps the host's logger, which can block, off the threads that leases need. Depends on no other package. */
@NullMarked
package io.evenkeel.client.internal.log;

import org.jspecify.annotations.NullMarked;
