/**
 * Runs one node as a daemon, through the same API that applications embed.
 */
@NullMarked
package io.evenkeel.cli.serve;

import org.jspecify.annotations.NullMarked;
