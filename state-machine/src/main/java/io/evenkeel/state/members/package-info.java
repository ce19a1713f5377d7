/** The members, their loads, and the settings that they agree on. Depends on the policies' readings. */
@NullMarked
package io.evenkeel.state.members;

import org.jspecify.annotations.NullMarked;
