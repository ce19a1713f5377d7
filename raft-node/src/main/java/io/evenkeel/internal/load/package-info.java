/** Measures how busy this node is, from the kernel, a file or the application. Depends on the node's settings, and on OSHI off Linux. */
@NullMarked
package io.evenkeel.internal.load;

import org.jspecify.annotations.NullMarked;
