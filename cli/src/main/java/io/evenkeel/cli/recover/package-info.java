/** The {@code recover} command. It works on a stopped node's files, and talks to no cluster. */
@NullMarked
package io.evenkeel.cli.recover;

import org.jspecify.annotations.NullMarked;
