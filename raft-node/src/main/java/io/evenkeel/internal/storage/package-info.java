/**
 * The data directory: its lock, its format version, whose it is, and what becomes of it after a crash, damage or a lost
 * majority. Raft's own files lie inside it, and are read through {@code ratis.files}.
 */
@NullMarked
package io.evenkeel.internal.storage;

import org.jspecify.annotations.NullMarked;
