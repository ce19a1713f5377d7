/**
 * Load traces and their settings files: reading them as people export them, and writing them from live statuses.
 */
@NullMarked
package io.evenkeel.cli.trace;

import org.jspecify.annotations.NullMarked;
