/** The threads that a node owns, and can wait for as it closes. Depends on the client's queue for log lines. */
@NullMarked
package io.evenkeel.internal.threads;

import org.jspecify.annotations.NullMarked;
