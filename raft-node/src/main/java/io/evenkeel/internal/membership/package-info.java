/** Founding, joining, leaving and being told to go. The decisions are pure; one thread asks the other nodes and acts. */
@NullMarked
package io.evenkeel.internal.membership;

import org.jspecify.annotations.NullMarked;
