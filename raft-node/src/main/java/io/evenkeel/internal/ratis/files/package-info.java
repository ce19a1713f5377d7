/** Ratis's files: reading them before it does, mending what a crash left, and making them durable. */
@NullMarked
package io.evenkeel.internal.ratis.files;

import org.jspecify.annotations.NullMarked;
