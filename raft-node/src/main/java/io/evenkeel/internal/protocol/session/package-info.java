/**
 * A session's lease: keeping it, witnessing it and expiring it. It knows nothing of jobs.
 */
@NullMarked
package io.evenkeel.internal.protocol.session;

import org.jspecify.annotations.NullMarked;
