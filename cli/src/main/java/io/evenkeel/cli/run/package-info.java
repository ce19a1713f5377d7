/** {@code evenkeel run}: a node whose application is a child process. It orders the watchdog, which does the rest. */
@NullMarked
package io.evenkeel.cli.run;

import org.jspecify.annotations.NullMarked;
