/** The only package that knows Ratis: its settings, its transport over our gRPC, and our state machine as one of its own. */
@NullMarked
package io.evenkeel.internal.ratis;

import org.jspecify.annotations.NullMarked;
