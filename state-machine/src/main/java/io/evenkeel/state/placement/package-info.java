/** Who should hold a job, and whether the default job should move. Depends on the tables and the policies. */
@NullMarked
package io.evenkeel.state.placement;

import org.jspecify.annotations.NullMarked;
