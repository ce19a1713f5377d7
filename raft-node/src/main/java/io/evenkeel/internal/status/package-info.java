/** What a node knows, for anyone to read: the leader, the status and its own health. Depends on the core's values. */
@NullMarked
package io.evenkeel.internal.status;

import org.jspecify.annotations.NullMarked;
