/** Instances that are replaced under discovery, as an orchestrator would, with no operator. */
@NullMarked
package io.evenkeel.chaos.replace;

import org.jspecify.annotations.NullMarked;
