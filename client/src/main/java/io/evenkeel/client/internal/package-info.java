/** Addresses and jobs' names, as clients and nodes both read them. Depends on the JDK alone. */
@NullMarked
package io.evenkeel.client.internal;

import org.jspecify.annotations.NullMarked;
