/** Run by the build, to make the command start faster. Depends on the commands, and nothing depends on it. */
@NullMarked
package io.evenkeel.cli.startup;

import org.jspecify.annotations.NullMarked;
