/** A network that can be cut with no root: a hosts file for each JVM, and a proxy on loopback for each link. */
@NullMarked
package io.evenkeel.chaos.net;

import org.jspecify.annotations.NullMarked;
