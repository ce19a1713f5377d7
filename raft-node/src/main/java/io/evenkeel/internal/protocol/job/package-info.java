/**
 * The jobs that this node offers and holds, from grant to release. It is told the session's deadline, and no more.
 */
@NullMarked
package io.evenkeel.internal.protocol.job;

import org.jspecify.annotations.NullMarked;
