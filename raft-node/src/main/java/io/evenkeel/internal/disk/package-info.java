/** Writing, moving and deleting files. Depends on the JDK alone, so that both Raft and storage can use it. */
@NullMarked
package io.evenkeel.internal.disk;

import org.jspecify.annotations.NullMarked;
