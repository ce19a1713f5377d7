/** Who should hold a job, and whether it should move. Depends on the tables and the policies. */
@NullMarked
package io.evenkeel.state.placement;

import org.jspecify.annotations.NullMarked;
