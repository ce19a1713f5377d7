/**
 * The entry point of the {@code evenkeel} command. It lists the commands, which live in the packages below, and turns
 * their failures into one line and an exit code.
 */
@NullMarked
package io.evenkeel.cli;

import org.jspecify.annotations.NullMarked;
