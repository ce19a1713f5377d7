/** Which cluster versions this release runs, and when the cluster's may rise. */
@NullMarked
package io.evenkeel.state.version;

import org.jspecify.annotations.NullMarked;
