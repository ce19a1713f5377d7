/** Carries out what {@code protocol.membership} decides, and changes the members on the Raft leader. */
@NullMarked
package io.evenkeel.internal.membership;

import org.jspecify.annotations.NullMarked;
