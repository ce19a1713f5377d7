/** Gathers a node's settings from a YAML file, the environment and flags. Depends on the settings' declarations, picocli and SnakeYAML. */
@NullMarked
package io.evenkeel.cli.config;

import org.jspecify.annotations.NullMarked;
