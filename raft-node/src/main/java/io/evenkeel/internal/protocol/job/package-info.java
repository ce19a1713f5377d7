/**
 * The jobs that this node offers and holds, from grant to release. Of sessions it knows only its own
 * deadline, and which others have been heard from.
 */
@NullMarked
package io.evenkeel.internal.protocol.job;

import org.jspecify.annotations.NullMarked;
