/** The threads that a node owns, and can wait for as it closes. Depends on no other package. */
@NullMarked
package io.evenkeel.internal.threads;

import org.jspecify.annotations.NullMarked;
