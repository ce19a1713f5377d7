/** A node's address, as clients and nodes both read it. Depends on the JDK alone. */
@NullMarked
package io.evenkeel.client.internal;

import org.jspecify.annotations.NullMarked;
