/** The only package tree that knows Ratis. Here are the conversions between its types and ours, which the rest share. */
@NullMarked
package io.evenkeel.internal.ratis;

import org.jspecify.annotations.NullMarked;
