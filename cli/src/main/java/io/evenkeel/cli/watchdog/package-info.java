/**
 * The small process that starts the command of {@code evenkeel run}, and kills it in time whatever becomes of the node.
 * It loads nothing but the JDK.
 */
@NullMarked
package io.evenkeel.cli.watchdog;

import org.jspecify.annotations.NullMarked;
