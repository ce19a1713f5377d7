/** Shows the largest cluster at work, as plain {@code serve} processes. It reaches them through the public API alone. */
@NullMarked
package io.evenkeel.chaos.thirty;

import org.jspecify.annotations.NullMarked;
