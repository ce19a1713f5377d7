/** The replicated side of the leases. It knows the members, and nothing of jobs. */
@NullMarked
package io.evenkeel.state.session;

import org.jspecify.annotations.NullMarked;
