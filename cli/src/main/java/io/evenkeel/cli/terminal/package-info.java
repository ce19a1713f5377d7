/**
 * How a command prints, fails and hears that it should stop. Depends on no command.
 */
@NullMarked
package io.evenkeel.cli.terminal;

import org.jspecify.annotations.NullMarked;
