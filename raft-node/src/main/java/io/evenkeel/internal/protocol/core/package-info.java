/**
 * One node's part in the protocol: the rules of the sibling packages, put in order.
 */
@NullMarked
package io.evenkeel.internal.protocol.core;

import org.jspecify.annotations.NullMarked;
