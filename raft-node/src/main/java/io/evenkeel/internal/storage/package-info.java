/** The data directory: its lock, its format version, and whose it is. Raft's own files lie inside it. */
@NullMarked
package io.evenkeel.internal.storage;

import org.jspecify.annotations.NullMarked;
