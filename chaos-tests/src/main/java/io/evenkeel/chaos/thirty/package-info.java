/** Shows the largest cluster at work, as plain {@code serve} processes. Depends on the launcher and the public API alone. */
@NullMarked
package io.evenkeel.chaos.thirty;

import org.jspecify.annotations.NullMarked;
